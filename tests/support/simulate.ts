import { compareSeries } from "@/lib/core/compare/compare-series";
import { booleanDefinition } from "@/lib/core/score/scores";

const PASS = booleanDefinition("pass");

/** How often the verdict is `better` or `worse`. `rates` and `repetitions` give the baseline and then the candidate. */
export function winnerShare({ cases, rates, repetitions, trials, random }) {
  const pairs = Array.from({ length: cases }, () => repetitions.map((count) => Array(count).fill(0)));
  let winners = 0;

  for (let trial = 0; trial < trials; trial++) {
    for (const pair of pairs) {
      for (const side of [0, 1]) {
        for (let repetition = 0; repetition < repetitions[side]; repetition++)
          pair[side][repetition] = Number(random() < rates[side]);
      }
    }
    if (compareSeries(pairs, PASS).verdict !== "unclear") winners++;
  }
  return winners / trials;
}

import { seededRandom } from "../support/random";
import { winnerShare } from "../support/simulate";

const SIZES = [5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50, 100, 300, 1000];
const RATES = [0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95];

/** For each size of dataset, the setting in which two equal agents most often give a winner. */
export default function falseWinners() {
  const random = seededRandom(1);
  const rows = SIZES.map((cases) => {
    const trials = cases <= 50 ? 10_000 : 3000;
    const settings = RATES.flatMap((rate) =>
      [1, 2, 3, 4, 5].map((count) => ({
        cases,
        trials,
        rate,
        repetitions: count,
        share: winnerShare({ cases, rates: [rate, rate], repetitions: [count, count], trials, random }),
      })),
    );
    return settings.reduce((a, b) => (b.share > a.share ? b : a));
  });
  console.table(rows);
}

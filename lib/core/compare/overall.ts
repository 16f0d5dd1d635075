import { figureSign } from "../score/scores";
import { listOf } from "../values/text";
import type { Comparison } from "./compare-arms";
import type { Verdict } from "./compare-series";
import { deciding } from "./deciding";
import { describeDifference, type Headline } from "./headline";

export interface CandidateComparison extends Comparison {
  name: string;
  headline: Headline;
}

const namesOf = (contests: CandidateComparison[]) => listOf(contests.map(({ name }) => name));

const areOrIs = (contests: CandidateComparison[]) =>
  `${namesOf(contests)} ${contests.length > 1 ? "are" : "is"}`;

function gainIn({ series: [primary] }: CandidateComparison): number {
  return primary?.estimate ? primary.estimate.difference * figureSign(primary.definition) : -Infinity;
}

/** Names the score on which a candidate is worse, since it may still be ahead on the primary one. */
function describeWorse(contests: CandidateComparison[]): string {
  const onPrimary = contests.filter(({ series: [primary] }) => primary?.verdict === "worse");
  const onOthers = contests
    .filter((contest) => !onPrimary.includes(contest))
    .map(({ name, series }) => {
      const scores = series.filter(({ verdict }) => verdict === "worse");
      return `${name} is worse on ${listOf(scores.map(({ definition }) => definition.name))}.`;
    });
  return [...(onPrimary.length > 0 ? [`${areOrIs(onPrimary)} worse.`] : []), ...onOthers].join(" ");
}

/** The verdict over all the candidates. `lead` is the candidate that it is about, or else the most promising. */
export function overallOf(
  baseline: string,
  contests: CandidateComparison[],
): { verdict: Verdict; headline: Headline; lead: number } {
  const [only] = contests;
  if (only && contests.length === 1) return { verdict: only.verdict, headline: only.headline, lead: 0 };

  const decided = contests.map((contest) => ({ ...contest, series: contest.series.map(deciding) }));
  const ranked = decided.toSorted((a, b) => (gainIn(a) === gainIn(b) ? 0 : gainIn(b) - gainIn(a)));
  const having = (verdict: Verdict) => ranked.filter((contest) => contest.verdict === verdict);
  const [best, ...alsoBetter] = having("better");
  const unclear = having("unclear");
  const worse = having("worse");
  const incomplete = having("incomplete");
  const lead = best ?? unclear[0] ?? incomplete[0] ?? worse[0];

  const score = lead?.series[0]?.definition.name;
  const others = [
    score && `This goes by ${score}.`,
    alsoBetter.length > 0 &&
      `${areOrIs(alsoBetter)} better too, and this does not show which of them is best.`,
    best && unclear.length > 0 && `${areOrIs(unclear)} not clearly different.`,
    !best && unclear[0]?.headline.detail,
    worse.length > 0 && worse.length < contests.length && describeWorse(worse),
    best && incomplete.length > 0 && `There is no verdict on ${namesOf(incomplete)}.`,
  ].filter(Boolean);
  const answer = (verdict: Verdict, sentence: string, detail = others.join(" ")) => ({
    verdict,
    headline: { sentence, detail },
    lead: lead ? decided.indexOf(lead) : 0,
  });

  if (best?.series[0])
    return answer("better", `${best.name} is better than ${baseline}: ${describeDifference(best.series[0])}`);
  if (incomplete.length > 0)
    return answer(
      "incomplete",
      `No verdict on ${namesOf(incomplete)}${incomplete.length < contests.length ? ", and no other is clearly better" : ""}`,
    );
  if (unclear.length > 0) return answer("unclear", `No candidate is clearly better than ${baseline}`);
  return answer("worse", `Every candidate is worse than ${baseline}`, `Even ${lead?.headline.sentence}.`);
}

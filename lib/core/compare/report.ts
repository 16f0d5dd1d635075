import { listOf } from "../values/text";
import { hasSeries, type Arm, type SeriesInfo } from "./arm";
import { caveatsOf, type ArmFacts } from "./caveats";
import { compareArms, isClear } from "./compare-arms";
import type { Verdict } from "./compare-series";
import { isCutOff } from "./earlier-rules";
import { describeStop, notNeeded } from "./early-stop";
import { headlineOf, type Headline } from "./headline";
import { overallOf, type CandidateComparison } from "./overall";
import { freeUpdates, remediesFor } from "./remedies";
import { describeTradeOff, truncationCaveats, type Expense } from "./trade-off";

export type NamedArm = ArmFacts & { evidence: Arm; expense: Expense };

function refusalOf(primary: SeriesInfo, lacking: NamedArm[]): Headline {
  const { evaluator, definition, isPairwise } = primary;
  const names = listOf(lacking.map(({ name }) => name));
  const others = lacking.flatMap(({ name, evidence }) => {
    const other = evidence.series.find((info) => evaluator && info.evaluator?.id === evaluator.id)?.evaluator;
    return other ? `version ${other.version} graded ${name}` : [];
  });

  if (
    isCutOff(
      primary,
      lacking.map(({ evidence }) => evidence),
    )
  ) {
    return {
      sentence: `No verdict: the rules of ${evaluator?.name} changed between the two gradings`,
      detail:
        "An upgrade changed how it grades, so the same output could score differently. Grading again adds a pass, and changes no stored score.",
    };
  }
  if (others.length > 0 && !isPairwise) {
    return {
      sentence: `No verdict: different versions of ${evaluator?.name} graded them`,
      detail: `This goes by version ${evaluator?.version} of ${evaluator?.name}, but ${listOf(others)}. Versions can differ even on the same outputs.`,
    };
  }
  const advice = lacking.some(({ isFromReview }) => isFromReview)
    ? "Compare an experiment that was not run from a review."
    : "Fill that in, or decide by another score.";
  return {
    sentence: `No verdict: ${names} ${lacking.length > 1 ? "have" : "has"} no score on ${definition.name}`,
    detail: `${definition.name} cannot be compared until ${names} ${lacking.length > 1 ? "have" : "has"} it too. ${advice}`,
  };
}

function withStop(headline: Headline, verdict: Verdict, arm: NamedArm | undefined): Headline {
  const stop = arm?.evidence.earlyStop;
  if (!stop || notNeeded(stop) === 0) return headline;
  return { ...headline, detail: `${describeStop(stop, isClear(verdict))} ${headline.detail}`.trim() };
}

/** A suite's pairwise judge has a series for each candidate. */
function keyIn(arm: Arm, { key, judgeKey }: SeriesInfo): string {
  return (judgeKey && arm.series.find((info) => info.judgeKey === judgeKey)?.key) || key;
}

/** The whole report on a baseline, the first of `arms`, and its candidates. */
export function reportOf(
  [baseline, ...candidates]: [NamedArm, ...NamedArm[]],
  primary: SeriesInfo | undefined,
  isCorrected = false,
) {
  const lacks = ({ evidence }: NamedArm) => !!primary && !hasSeries(evidence, keyIn(evidence, primary));

  const caveats: string[] = [];
  const contests = candidates.map((candidate): CandidateComparison => {
    const comparison = compareArms(baseline.evidence, candidate.evidence, {
      primaryKey: primary && keyIn(candidate.evidence, primary),
      candidates: candidates.length,
      isCorrected,
    });
    const lacking = [baseline, candidate].filter(lacks);
    const headline =
      primary && lacking.length > 0
        ? refusalOf(primary, lacking)
        : headlineOf(comparison.series, { baseline: baseline.name, candidate: candidate.name });
    caveats.push(...caveatsOf({ baseline, candidate }, comparison, candidates.length === 1));
    return { ...comparison, name: candidate.name, headline };
  });

  caveats.push(...[baseline, ...candidates].flatMap(truncationCaveats));

  const lacking = [baseline, ...candidates].filter(lacks);
  if (primary && candidates.length > 1 && lacking.length > 0)
    caveats.unshift(refusalOf(primary, lacking).detail);

  const overall = overallOf(baseline.name, contests);
  const lead = candidates[overall.lead];
  const tradeOff = lead ? describeTradeOff(lead.name, baseline.expense, lead.expense) : null;
  return {
    ...overall,
    headline: withStop(overall.headline, overall.verdict, lead),
    tradeOff,
    caveats: [...new Set(caveats)],
    remedies: remediesFor([baseline, ...candidates], primary),
    freeUpdates: freeUpdates([baseline, ...candidates]),
    contests,
  };
}

export type Report = ReturnType<typeof reportOf>;

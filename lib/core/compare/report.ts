import { listOf } from "../text";
import { hasSeries, type Arm, type SeriesInfo } from "./arm";
import { caveatsOf, type ArmFacts } from "./caveats";
import { compareArms } from "./compare-arms";
import { headlineOf, type Headline } from "./headline";
import { overallOf, type Contest } from "./overall";
import { describeTradeOff, truncationCaveats, type Expense } from "./trade-off";

/** What can be done about an arm that lacks the primary score. */
export interface Remedy {
  /** 0 is the baseline. */
  arm: number;
  evaluatorVersionId: string;
  label: string;
}

export type NamedArm = ArmFacts & { evidence: Arm; expense: Expense };

function refusalOf(primary: SeriesInfo, lacking: NamedArm[]): Headline {
  const { evaluator, definition, isPairwise } = primary;
  const names = listOf(lacking.map(({ name }) => name));
  const others = lacking.flatMap(({ name, evidence }) => {
    const other = evidence.series.find((info) => evaluator && info.evaluator?.id === evaluator.id)?.evaluator;
    return other ? `version ${other.version} graded ${name}` : [];
  });

  if (others.length > 0 && !isPairwise) {
    return {
      sentence: `No verdict: different versions of ${evaluator?.name} graded them`,
      detail: `This goes by version ${evaluator?.version} of ${evaluator?.name}, but ${listOf(others)}. Versions can differ even on the same outputs.`,
    };
  }
  return {
    sentence: `No verdict: ${names} ${lacking.length > 1 ? "have" : "has"} no score on ${definition.name}`,
    detail: `${definition.name} cannot be compared until ${names} ${lacking.length > 1 ? "have" : "has"} it too. Fill that in, or decide by another score.`,
  };
}

/** Everything that is said of a baseline, the first of `arms`, and its candidates. */
export function reportOf(
  [baseline, ...candidates]: [NamedArm, ...NamedArm[]],
  primary: SeriesInfo | undefined,
) {
  const lacks = ({ evidence }: NamedArm) => !!primary && !hasSeries(evidence, primary.key);

  const contests = candidates.map((candidate): Contest => {
    const comparison = compareArms(baseline.evidence, candidate.evidence, {
      primaryKey: primary?.key,
      candidates: candidates.length,
    });
    const lacking = [baseline, candidate].filter(lacks);
    const headline =
      primary && lacking.length > 0
        ? refusalOf(primary, lacking)
        : headlineOf(comparison.series, { baseline: baseline.name, candidate: candidate.name });
    return { ...comparison, name: candidate.name, headline };
  });

  const caveats = candidates.flatMap((candidate, index) => {
    const contest = contests[index];
    if (!contest) return [];
    const isHeadline = candidates.length === 1;
    return caveatsOf({ baseline, candidate }, contest, isHeadline);
  });

  caveats.push(...[baseline, ...candidates].flatMap(truncationCaveats));

  const lacking = [baseline, ...candidates].filter(lacks);
  if (primary && candidates.length > 1 && lacking.length > 0)
    caveats.unshift(refusalOf(primary, lacking).detail);

  const evaluator = primary?.isPairwise ? undefined : primary?.evaluator;
  const remedies = [baseline, ...candidates].flatMap((arm, index): Remedy[] => {
    if (
      !evaluator ||
      !lacks(arm) ||
      arm.isFromReview ||
      arm.unfinished.some(({ id }) => id === evaluator.versionId)
    )
      return [];
    const label = `Grade ${index === 0 ? "the baseline" : arm.name} with version ${evaluator.version}`;
    return [{ arm: index, evaluatorVersionId: evaluator.versionId, label }];
  });

  const overall = overallOf(baseline.name, contests);
  const lead = candidates[overall.lead];
  const tradeOff = lead ? describeTradeOff(lead.name, baseline.expense, lead.expense) : null;
  return { ...overall, tradeOff, caveats: [...new Set(caveats)], remedies, contests };
}

export type Report = ReturnType<typeof reportOf>;

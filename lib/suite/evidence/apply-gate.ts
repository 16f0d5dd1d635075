import { hasSeries } from "@/lib/core/compare/arm";
import { reportOf, type NamedArm, type Report } from "@/lib/core/compare/report";
import { defaultPrimary } from "@/lib/core/compare/selection";
import { SUITE_ADVICE } from "@/lib/core/gate/advice";
import { gateOutcome, type GateCheck } from "@/lib/core/gate/check";
import { decideGate } from "@/lib/core/gate/decide-gate";
import { seriesIn, type GateSide } from "@/lib/core/gate/evidence";
import type { GateRules } from "@/lib/core/gate/rules";
import { summarize } from "@/lib/core/stats/summarize";

function summariesOf({ evidence: { series, cases } }: NamedArm) {
  return series.map(({ definition }, index) => {
    const cells = cases.map((item) => item.cells[index] ?? []);
    return { definition, cells, ...summarize(cells, definition) };
  });
}

export interface Comparison {
  baseline: NamedArm;
  candidates: NamedArm[];
  report: Report;
}

/** Without stored baselines, the first arm is the baseline of the others. */
function comparisonsOf(arms: NamedArm[], baselines?: (NamedArm | undefined)[]): Comparison[] {
  const groups = baselines
    ? [...new Set(baselines)]
        .filter((arm) => arm !== undefined)
        .map((baseline) => [baseline, ...arms.filter((_, index) => baselines[index] === baseline)])
    : [arms];

  return groups.flatMap(([baseline, ...candidates]) => {
    const [first] = candidates;
    if (!baseline || !first) return [];
    // The suite's first evaluator decides even if the baseline lacks it, since another would answer a different question.
    const [own] = first.evidence.series;
    const primary = own?.source === "judge" ? own : defaultPrimary(baseline.evidence, first.evidence);
    return { baseline, candidates, report: reportOf([baseline, ...candidates], primary) };
  });
}

/** A pairwise judge's series counts as any other between the two arms that it compared. */
function sideOf({ name, evidence }: NamedArm, other?: NamedArm): GateSide {
  const isShared = (key: string) => other && hasSeries(other.evidence, key);
  const series = evidence.series.map((info) => ({
    ...info,
    isPairwise: info.isPairwise && !isShared(info.key),
  }));
  return { name, series: seriesIn({ ...evidence, series }) };
}

/** The figures of a finished run, and what its gate says of each arm that is not a baseline. */
export function applyGate(
  { rules, untested }: { rules: GateRules; untested: GateCheck[] },
  arms: NamedArm[],
  baselines?: (NamedArm | undefined)[],
) {
  const comparisons = comparisonsOf(arms, baselines);
  const groups: { baseline?: NamedArm; candidates: NamedArm[] }[] =
    comparisons.length > 0 ? comparisons : [{ candidates: arms }];

  const found = groups.flatMap(({ baseline, candidates }) =>
    candidates.map((arm) => {
      const evidence = {
        candidate: sideOf(arm, baseline),
        baseline: baseline && sideOf(baseline, arm),
        candidates: candidates.length,
      };
      return decideGate(evidence, rules, SUITE_ADVICE).checks.map((check) =>
        arms.length > 1 ? { ...check, sentence: `${arm.name}: ${check.sentence}` } : check,
      );
    }),
  );
  const checks = [...found.flat(), ...untested];
  return {
    arms,
    summaries: arms.map(summariesOf),
    comparisons,
    checks,
    outcome: gateOutcome(checks),
    /** The gate holds or fails for each candidate. */
    isSettled: found.every((own) => gateOutcome(own) !== "undecided"),
  };
}

export type GatedRun = ReturnType<typeof applyGate>;

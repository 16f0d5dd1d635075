import { figureOf, figureRange, figureSign, isRate, type Definition } from "../score/scores";
import { gapCount, isGraded } from "../stats/cells";
import { nearlyEqual } from "../stats/moments";
import type { Summary } from "../stats/summarize";
import { formatFigure, formatNumber, formatPercent } from "../values/format";
import { formatCount, plural, quote } from "../values/text";
import type { Finding } from "./advice";
import { needsTheRest } from "./early";
import type { ScoredCase } from "./evidence";

// The checks of how good a score is by itself, with no baseline.

/** The figure with every unknown score at its worst and at its best, and what was seen. */
function boundsOf(definition: Definition, { figure, passed, coverage }: Summary) {
  const { graded, errored, missing } = coverage;
  const gaps = gapCount(coverage);
  const unknown = errored + missing;

  if (isRate(definition)) {
    // An attempt with no output is known not to have passed.
    const passes = passed ?? 0;
    const total = graded + gaps;
    const lacking =
      unknown > 0 ? `, and ${formatCount(unknown)} ${unknown === 1 ? "has" : "have"} no score` : "";
    return {
      worst: passes / total,
      best: (passes + unknown) / total,
      seen: `passes ${formatPercent(passes / total)} (${formatNumber(passes)} of ${plural(total, "attempt")}${lacking})`,
    };
  }

  const [min, max] = figureRange(definition);
  const filled = (value: number) =>
    gaps === 0 ? (figure ?? 0) : ((figure ?? 0) * graded + value * gaps) / (graded + gaps);
  const [worst, best] = figureSign(definition) === 1 ? [min, max] : [max, min];
  const lacking = gaps > 0 ? ` with ${plural(gaps, "score")} missing` : "";
  return {
    worst: filled(worst),
    best: filled(best),
    seen: `averages ${figure === null ? "nothing" : formatNumber(figure)}${lacking}`,
  };
}

/** Where lower is better, the floor acts as a ceiling. */
export function checkFloor(
  definition: Definition,
  summary: Summary,
  floor: number,
  demand?: string,
): Finding {
  const { name } = definition;
  const { graded, failed, errored, missing } = summary.coverage;
  const code = "floor";
  if (graded + failed === 0) {
    const remedy = errored + missing > 0 ? "retry" : "score_more";
    return { code, outcome: "undecided", fact: `Nothing has a score on ${name}.`, remedy };
  }

  const meets = (value: number) =>
    (Number.isFinite(value) && nearlyEqual(value, floor)) || (value - floor) * figureSign(definition) > 0;
  const { worst, best, seen } = boundsOf(definition, summary);
  const limit = `${figureSign(definition) === 1 ? "at least" : "at most"} ${formatFigure(floor, definition)}`;
  const fact = `${name} ${seen}; ${demand ?? `it needs ${limit}`}.`;

  if (meets(worst)) return { code, outcome: "holds", fact };
  return meets(best)
    ? { code, outcome: "undecided", fact, remedy: "retry" }
    : { code, outcome: "fails", fact, remedy: "fix_cases" };
}

/** For a random sample of the cases, whose interval must lie on one side of the floor. */
export function checkFloorOfSample(definition: Definition, summary: Summary, floor: number): Finding {
  const finding = checkFloor(definition, summary, floor);
  if (finding.outcome === "undecided") return finding;

  const { figure, interval } = summary;
  const { worst, best } = boundsOf(definition, summary);
  const nearest = finding.outcome === "holds" ? worst : best;
  // Values that are all alike give an interval of no width, which says nothing of the other cases.
  const isClear =
    figure !== null &&
    interval?.every((limit) => (nearest + limit - figure - floor) * (nearest - floor) > 0) &&
    interval[0] < interval[1];
  return isClear ? finding : needsTheRest("floor", finding.fact);
}

export function checkAllPass(definition: Definition, summary: Summary): Finding {
  const finding: Finding = {
    ...checkFloor(definition, summary, 1, "with no floor, all must"),
    code: "all_pass",
  };
  return finding.outcome === "fails" ? { ...finding, remedy: "fix_or_set_floor" } : finding;
}

/** Checks each case in `ids` that is part of this run. */
export function checkMustPass(definition: Definition, cases: ScoredCase[], ids: string[]): Finding[] {
  const wanted = new Set(ids);
  const code = "must_pass";

  return cases
    .filter(({ caseId }) => wanted.has(caseId))
    .map(({ caseId, cells }): Finding => {
      const subject = `${quote(caseId)} must pass ${definition.name}`;
      if (cells.some((cell) => cell === "failed" || (isGraded(cell) && figureOf(cell, definition) < 1)))
        return { code, outcome: "fails", fact: `${subject}, and does not.`, remedy: "fix_cases" };
      if (cells.every(isGraded)) return { code, outcome: "holds", fact: `${subject}, and does.` };

      const remedy = cells.includes("skipped") ? "score_ungraded" : "retry";
      return { code, outcome: "undecided", fact: `${subject}, and has no score.`, remedy };
    });
}

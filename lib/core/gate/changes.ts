import { align, type CasePair } from "../compare/case-pair";
import { compareSeries, rangeOf, type SeriesComparison } from "../compare/compare-series";
import { describeDifference } from "../compare/headline";
import type { Pairing } from "../compare/pairing";
import { figureSign, type Definition } from "../score/scores";
import { gapCount, isGraded } from "../stats/cells";
import { sum } from "../stats/moments";
import { deltaUnit, formatDelta } from "../values/format";
import { listOf, plural } from "../values/text";
import type { Finding } from "./advice";
import { isAtLeast } from "./coverage";
import type { ScoredCase } from "./evidence";

// The checks of how a score has moved from the baseline.

/** A drop of more than this share of a score's range is too large to pass for noise. */
const MAX_UNCLEAR_DROP = 0.1;

export interface Change extends SeriesComparison {
  definition: Definition;
  pairs: CasePair[];
  /** The candidate stopped early. */
  isEarly: boolean;
}

export function changeOf(
  definition: Definition,
  paired: Pairing<ScoredCase>["paired"],
  alpha: number,
  isEarly: boolean,
): Change {
  const pairs = paired.map(([baseline, candidate]) => align([baseline.cells, candidate.cells]));
  return { ...compareSeries(pairs, definition, alpha), definition, pairs, isEarly };
}

function dropsOf({ definition, estimate }: Change) {
  const dropOf = (difference: number) => -difference * figureSign(definition);
  return {
    seen: dropOf(estimate?.difference ?? 0),
    smallest: Math.min(...(estimate?.interval ?? []).map(dropOf)),
    largest: Math.max(0, ...(estimate?.interval ?? []).map(dropOf)),
  };
}

function formatDrop(drop: number, definition: Definition): string {
  return formatDelta(drop, definition) + deltaUnit(definition);
}

function noVerdict(code: Finding["code"], { definition, coverage }: Change): Finding {
  const gaps = Object.entries(coverage).flatMap(([side, counts]) =>
    gapCount(counts) > 0 ? `the ${side} lacks ${plural(gapCount(counts), "score")}` : [],
  );
  const why = gaps.length > 0 ? listOf(gaps) : "no case has a score on both sides";
  return {
    code,
    outcome: "undecided",
    fact: `There is no verdict on ${definition.name}: ${why}.`,
    remedy: gaps.length > 0 ? "retry" : "rerun_baseline",
  };
}

export function checkNotWorse(change: Change): Finding {
  const { definition, verdict, pairs } = change;
  const code = "not_worse";
  if (verdict === "incomplete") return noVerdict(code, change);

  const { name } = definition;
  const difference = describeDifference(change);
  if (verdict === "better") return { code, outcome: "holds", fact: `${name} is better: ${difference}.` };
  if (verdict === "worse")
    return { code, outcome: "fails", fact: `${name} is worse: ${difference}.`, remedy: "fix_or_allow_drop" };

  const { seen, largest } = dropsOf(change);
  const [min, max] = rangeOf(pairs, definition);
  if (isAtLeast(MAX_UNCLEAR_DROP * (max - min), seen)) {
    const fact = `${name} is not clearly different: ${difference}. It could be up to ${formatDrop(largest, definition)} worse.`;
    return { code, outcome: "holds", fact };
  }
  const fact = `${name} may be worse: ${difference}. That is over a tenth of its range, too much to pass as noise.`;
  return { code, outcome: "undecided", fact, remedy: "more_cases" };
}

/** Holds where the interval rules out such a drop, and fails where a real drop is larger. */
export function checkMaxDrop(change: Change, maxDrop: number): Finding {
  const { definition, verdict } = change;
  const code = "max_drop";
  if (verdict === "incomplete") return noVerdict(code, change);

  const { seen, smallest, largest } = dropsOf(change);
  const describe = (verb: string, drop: number) =>
    `${definition.name} ${verb} ${formatDrop(drop, definition)}, with ${formatDrop(maxDrop, definition)} allowed.`;

  if (largest <= maxDrop) return { code, outcome: "holds", fact: describe("drops by at most", largest) };
  if (verdict === "worse" && !isAtLeast(maxDrop, change.isEarly ? smallest : seen))
    return { code, outcome: "fails", fact: describe("drops by", seen), remedy: "fix_or_allow_drop" };
  return { code, outcome: "undecided", fact: describe("could drop by up to", largest), remedy: "more_cases" };
}

/** `sides` are all the cases of the baseline and of the candidate, paired or not. */
export function checkStrict({ definition, pairs, regressed }: Change, sides: ScoredCase[][]): Finding {
  const code = "strict";
  if (regressed > 0) {
    const fact = `${plural(regressed, "case")} regressed on ${definition.name}, and a strict gate allows none.`;
    return { code, outcome: "fails", fact, remedy: "fix_cases" };
  }

  const paired = pairs.flat(2);
  const unscored = paired.filter((cell) => !isGraded(cell)).length;
  const unmatched = sum(sides.flat().map(({ cells }) => cells.length)) - paired.length;
  const needs = "A strict gate needs whole evidence, but";
  if (unmatched > 0) {
    const fact = `${needs} ${plural(unmatched, "attempt")} could not be paired.`;
    return { code, outcome: "undecided", fact, remedy: "rerun_baseline" };
  }
  if (unscored > 0) {
    const fact = `${needs} ${definition.name} lacks ${plural(unscored, "score")}.`;
    return { code, outcome: "undecided", fact, remedy: "retry" };
  }
  return { code, outcome: "holds", fact: "No case regressed." };
}

import { figureOf, figureSign, type Definition } from "../score/scores";
import { isGraded, type Absence, type Cell } from "../stats/cells";
import { differenceOf, type FigurePair } from "../stats/difference";

export type CasePair = readonly [baseline: readonly Cell[], candidate: readonly Cell[]];

/** The figure to assume for a cell that has no score, or undefined to leave it out. */
export type Assumption = (
  cell: Absence,
  side: "baseline" | "candidate",
  opposite: Cell | undefined,
) => number | undefined;

/**
 * Keeps the repetitions that both sides have. A score that only one side skipped counts as missing, since otherwise
 * leaving the bad scores out of a file would win a comparison.
 */
export function align(pair: CasePair): CasePair {
  const [baseline, candidate] = pair;
  if (baseline.length === candidate.length && !baseline.includes("skipped") && !candidate.includes("skipped"))
    return pair;

  const against = (cells: readonly Cell[], others: readonly Cell[]) =>
    cells.slice(0, others.length).map((cell, index): Cell => {
      if (cell === "skipped" && isGraded(others[index])) return "missing";
      // The other side shows that this case would have had no score anyway.
      return cell === "failed" && others[index] === "skipped" ? "skipped" : cell;
    });
  return [against(baseline, candidate), against(candidate, baseline)];
}

/** Keeps the repetitions that both sides have a score for. */
export function gradedOnBoth(pair: CasePair): CasePair {
  const [baseline, candidate] = pair;
  const isKept = (_: Cell, index: number) => isGraded(baseline[index]) && isGraded(candidate[index]);
  return baseline.every(isKept) ? pair : [baseline.filter(isKept), candidate.filter(isKept)];
}

/** Each side's mean over the repetitions that both have a figure for, or null where there is none. */
export function figuresOf(pair: CasePair, definition: Definition, assume?: Assumption): FigurePair | null {
  const figure = (cell: Cell | undefined, side: "baseline" | "candidate", opposite: Cell | undefined) =>
    isGraded(cell) ? figureOf(cell, definition) : cell && assume?.(cell, side, opposite);

  let baselineTotal = 0;
  let candidateTotal = 0;
  let count = 0;
  for (let repetition = 0; repetition < pair[0].length; repetition++) {
    const cell = pair[0][repetition];
    const baseline = figure(cell, "baseline", pair[1][repetition]);
    const candidate = figure(pair[1][repetition], "candidate", cell);
    if (baseline === undefined || candidate === undefined) continue;
    baselineTotal += baseline;
    candidateTotal += candidate;
    count++;
  }
  return count === 0 ? null : [baselineTotal / count, candidateTotal / count];
}

/** The difference, signed so that an improvement is positive and a regression negative. */
export function gainOf(figures: FigurePair, definition: Definition): number {
  return differenceOf(figures) * figureSign(definition);
}

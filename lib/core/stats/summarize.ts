import { figureOf, figureRange, isRate, type Definition } from "../score/scores";
import { ALPHA } from "./alpha";
import { coverageOf, isGraded, type Cell, type Coverage } from "./cells";
import { clipInterval, tInterval, wilsonInterval, type Interval } from "./intervals";
import { hasSpread, mean, sum } from "./moments";

export interface Summary {
  /** The pass rate or, where nothing passes or fails, the mean. Null where nothing was graded. */
  figure: number | null;
  interval: Interval | null;
  /** The mean of the scores themselves, to stand beside a pass rate. */
  mean: number | null;
  /** How many graded attempts passed. One on which raters are split counts in part. */
  passed: number | null;
  /** Set only if raters are split on some attempts: how many those are, and how many others passed outright. */
  split?: { attempts: number; passedOutright: number };
  coverage: Coverage;
}

/** Sums up a series from each case's repetitions. Every case weighs the same. */
export function summarize(
  cases: readonly (readonly Cell[])[],
  definition: Definition,
  alpha = ALPHA,
): Summary {
  const coverage = coverageOf(cases);
  const caseFigures: number[] = [];
  let passed = 0;
  let passedOutright = 0;
  let split = 0;
  let sumOfMeans = 0;

  // One pass with no intermediate lists, since a comparison summarizes millions of cells.
  for (const cells of cases) {
    let count = 0;
    let figures = 0;
    let values = 0;
    for (const cell of cells) {
      if (!isGraded(cell)) continue;
      count++;
      const figure = figureOf(cell, definition);
      figures += figure;
      if (figure === 1) passedOutright++;
      else if (figure !== 0) split++;
      values += Array.isArray(cell) ? mean(cell) : cell;
    }
    if (count === 0) continue;
    caseFigures.push(figures / count);
    passed += figures;
    sumOfMeans += values / count;
  }
  if (caseFigures.length === 0) return { figure: null, interval: null, mean: null, passed: null, coverage };

  const isRepeated = coverage.graded > caseFigures.length || !caseFigures.every(Number.isInteger);
  return {
    figure: mean(caseFigures),
    interval: intervalOf(caseFigures, definition, isRepeated, alpha),
    mean: sumOfMeans / caseFigures.length,
    passed: isRate(definition) ? passed : null,
    ...(isRate(definition) && split > 0 && { split: { attempts: split, passedOutright } }),
    coverage,
  };
}

function intervalOf(
  caseFigures: number[],
  definition: Definition,
  repeated: boolean,
  alpha: number,
): Interval | null {
  if (isRate(definition) && !(repeated && hasSpread(caseFigures))) {
    return wilsonInterval(sum(caseFigures), caseFigures.length, alpha);
  }
  return caseFigures.length < 2 ? null : clipInterval(tInterval(caseFigures, alpha), figureRange(definition));
}

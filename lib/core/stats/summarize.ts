import { figureOf, figureRange, isRate, type Definition } from "../scores";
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
  coverage: Coverage;
}

/** Sums up a series from each case's repetitions. Every case weighs the same. */
export function summarize(cases: readonly (readonly Cell[])[], definition: Definition): Summary {
  const coverage = coverageOf(cases);
  const scores = cases.map((cells) => cells.filter(isGraded)).filter((values) => values.length > 0);
  if (scores.length === 0) {
    return { figure: null, interval: null, mean: null, passed: null, coverage };
  }

  const figures = scores.map((values) => values.map((value) => figureOf(value, definition)));
  const caseFigures = figures.map(mean);
  return {
    figure: mean(caseFigures),
    interval: intervalOf(
      caseFigures,
      definition,
      coverage.graded > scores.length || !caseFigures.every(Number.isInteger),
    ),
    mean: mean(
      scores.map((values) => mean(values.map((value) => (Array.isArray(value) ? mean(value) : value)))),
    ),
    passed: isRate(definition) ? sum(figures.map(sum)) : null,
    coverage,
  };
}

function intervalOf(caseFigures: number[], definition: Definition, repeated: boolean): Interval | null {
  if (isRate(definition) && !(repeated && hasSpread(caseFigures))) {
    return wilsonInterval(sum(caseFigures), caseFigures.length);
  }
  return caseFigures.length < 2 ? null : clipInterval(tInterval(caseFigures), figureRange(definition));
}

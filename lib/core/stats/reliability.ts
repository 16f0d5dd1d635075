import { figureOf, isRate, type Definition } from "../score/scores";
import { isGraded, type Cell } from "./cells";
import { extent, mean, standardDeviation } from "./moments";

export interface Reliability {
  k: number;
  /** The cases that have at least k scores. */
  cases: number;
  /** The chance that some of k attempts pass. */
  passAtK: number;
  /** The chance that all k do. */
  passAllK: number;
}

/** C(some, k) / C(all, k): the chance that k attempts drawn from a case's are all among `some`. */
function chanceOfOnly(some: number, all: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, some - drawn) / (all - drawn);
  return chance;
}

/** Whether each graded repetition passed. With several raters, it did if most say so. */
function outcomesOf(cells: readonly Cell[], definition: Definition): boolean[] {
  return cells.filter(isGraded).map((cell) => figureOf(cell, definition) > 0.5);
}

/** A case that passes in some repetitions and fails in others. */
export function isFlaky(cells: readonly Cell[], definition: Definition): boolean {
  return cells.length > 1 && isRate(definition) && new Set(outcomesOf(cells, definition)).size > 1;
}

/** pass@k and pass^k by the unbiased estimators. Null if nothing passes or fails, or no case has two scores. */
export function reliabilityOf(cases: readonly (readonly Cell[])[], definition: Definition) {
  if (!isRate(definition) || !cases.some((cells) => cells.length > 1)) return null;

  const counts = cases
    .map((cells) => outcomesOf(cells, definition))
    .map((outcomes) => ({ all: outcomes.length, passed: outcomes.filter(Boolean).length }));
  const [, most] = extent(counts.map(({ all }) => all));
  if (most < 2) return null;

  const byK = Array.from({ length: most }, (_, index): Reliability => {
    const k = index + 1;
    const enough = counts.filter(({ all }) => all >= k);
    return {
      k,
      cases: enough.length,
      passAtK: mean(enough.map(({ all, passed }) => 1 - chanceOfOnly(all - passed, all, k))),
      passAllK: mean(enough.map(({ all, passed }) => chanceOfOnly(passed, all, k))),
    };
  });

  const rates = counts.filter(({ all }) => all > 0).map(({ all, passed }) => passed / all);
  return {
    byK,
    flaky: counts.filter(({ all, passed }) => passed > 0 && passed < all).length,
    standardError: rates.length > 1 ? standardDeviation(rates) / Math.sqrt(rates.length) : null,
  };
}

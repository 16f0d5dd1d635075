import { figureOf, figureRange, figureSign, isRate, type Definition } from "../score/scores";
import { ALPHA } from "../stats/alpha";
import { coverageOf, gapCount, isGap, isGraded, type Coverage } from "../stats/cells";
import { differenceOf, pairedDifference, type Difference, type FigurePair } from "../stats/difference";
import { pairsNeeded } from "../stats/intervals";
import { extent, mean, standardDeviation } from "../stats/moments";
import { align, figuresOf, gainOf, type Assumption, type CasePair } from "./case-pair";

export type Verdict = "better" | "worse" | "unclear" | "incomplete";

/** The share of an arm that may be gaps. Above it, a verdict must hold whatever the gaps would have scored. */
export const MAX_MISSING = 0.02;

export interface SeriesComparison {
  verdict: Verdict;
  /** What the verdict would be if the gaps were simply left out. */
  observed: Verdict;
  confidence: number;
  /** The cases that have a score on both sides. */
  pairedCases: number;
  improved: number;
  regressed: number;
  /** The difference over the paired cases, with gaps left out. Null if no case pairs. */
  estimate: (Difference & { baseline: number; candidate: number }) | null;
  /** For `unclear`: about how many cases in all would settle a difference of the size seen. */
  casesToSettle: number | null;
  coverage: { baseline: Coverage; candidate: Coverage };
}

export function compareSeries(
  cases: readonly CasePair[],
  definition: Definition,
  alpha = ALPHA,
): SeriesComparison {
  const pairs = cases.map(align);
  const coverage = {
    baseline: coverageOf(pairs.map(([baseline]) => baseline)),
    candidate: coverageOf(pairs.map(([, candidate]) => candidate)),
  };

  const figuresAssuming = (assume?: Assumption) =>
    pairs.map((pair) => figuresOf(pair, definition, assume)).filter((figures) => figures !== null);
  const figures = figuresAssuming();
  const gains = figures.map((pair) => gainOf(pair, definition));
  const counts = {
    confidence: 1 - alpha,
    pairedCases: figures.length,
    improved: gains.filter((gain) => gain > 0).length,
    regressed: gains.filter((gain) => gain < 0).length,
    coverage,
  };
  if (figures.length === 0)
    return { ...counts, verdict: "incomplete", observed: "incomplete", estimate: null, casesToSettle: null };

  const [min, max] = rangeOf(pairs, definition);
  const scale = {
    passFail:
      isRate(definition) &&
      pairs.every(([cells]) => cells.length <= 1) &&
      figures.every((pair) => pair.every(Number.isInteger)),
    width: max - min || 1,
    bounded: figureRange(definition).every(Number.isFinite),
  };
  const observed = pairedDifference(figures, scale, alpha);
  const [worst, best] = figureSign(definition) === 1 ? [min, max] : [max, min];

  const verdict = allowForGaps(verdictOf(observed, definition), coverage, {
    worst,
    best,
    verdictAssuming: (assume) =>
      verdictOf(pairedDifference(figuresAssuming(assume), scale, alpha), definition),
  });

  return {
    ...counts,
    verdict,
    observed: verdictOf(observed, definition),
    estimate: {
      ...observed,
      baseline: mean(figures.map(([baseline]) => baseline)),
      candidate: mean(figures.map(([, candidate]) => candidate)),
    },
    casesToSettle: verdict === "unclear" ? casesToSettle(figures, alpha) : null,
  };
}

/** The definition's range. An open end is replaced by the most extreme score on either side. */
export function rangeOf(pairs: readonly CasePair[], definition: Definition): [min: number, max: number] {
  const [min, max] = figureRange(definition);
  if (Number.isFinite(min) && Number.isFinite(max)) return [min, max];

  const [lowest, highest] = extent(
    pairs
      .flatMap(([baseline, candidate]) => [...baseline, ...candidate])
      .filter(isGraded)
      .map((value) => figureOf(value, definition)),
  );
  return [Number.isFinite(min) ? min : lowest, Number.isFinite(max) ? max : highest];
}

function verdictOf({ interval: [low, high] }: Difference, definition: Definition): Verdict {
  if (low <= 0 && high >= 0) return "unclear";
  return low * figureSign(definition) > 0 ? "better" : "worse";
}

interface WhatIf {
  worst: number;
  best: number;
  verdictAssuming(assume: Assumption): Verdict;
}

function allowForGaps(
  observed: Verdict,
  coverage: SeriesComparison["coverage"],
  { worst, best, verdictAssuming }: WhatIf,
): Verdict {
  const shares = Object.values(coverage).map((arm) => gapCount(arm) / (gapCount(arm) + arm.graded));
  if (shares.every((share) => share === 0)) return observed;

  if (shares.every((share) => share <= MAX_MISSING)) {
    const failuresAtWorst: Assumption = (cell, side, opposite) => {
      if (side === "candidate") return cell === "failed" || cell === "missing" ? worst : undefined;
      // In a pairwise review, an output has no score when the other side has no output to compare it with.
      return cell === "missing" && opposite === "failed" ? best : undefined;
    };
    return observed !== "better" || verdictAssuming(failuresAtWorst) === "better" ? observed : "incomplete";
  }

  const gapsAt = (baseline: number, candidate: number): Assumption => {
    return (cell, side) => (isGap(cell) ? { baseline, candidate }[side] : undefined);
  };
  const extremes = [gapsAt(best, worst), gapsAt(worst, best)];
  const stands = observed !== "unclear" && extremes.every((assume) => verdictAssuming(assume) === observed);
  return stands ? observed : "incomplete";
}

function casesToSettle(figures: readonly FigurePair[], alpha: number): number | null {
  const differences = figures.map(differenceOf);
  const difference = mean(differences);
  const deviation = standardDeviation(differences);
  // No number of cases settles a difference of nothing, and differences with no spread give no estimate.
  if (!(deviation > 0) || Math.abs(difference) < deviation * 1e-9) return null;
  return Math.max(figures.length + 1, pairsNeeded(difference, deviation, alpha));
}

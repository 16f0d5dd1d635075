// A judge's mean, corrected by people's values for a random sample of its cases. This is the regression estimator for
// two-phase samples.
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { ALPHA } from "./alpha";
import { clamp, pairsNeeded, type Interval } from "./intervals";
import { dot, hasSpread, mean, standardDeviation } from "./moments";

export interface Judged {
  judge: number;
  /** Set for a case in the sample. */
  people?: number;
}

export interface CorrectedMean {
  /** How far the judge is relied on, from 0 to 1. */
  slope: number;
  estimate: number;
  interval: Interval;
  /** The variance of what the judge leaves unexplained. Each further label divides it. */
  spread: number;
  /** The part of the estimate's variance that only more cases would reduce. */
  floor: number;
}

/** Added to the sum of squares, so that a judge that happened to agree on every label still leaves some doubt. */
const PRIOR_SQUARES = 2;

function centred(values: number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

const sampleOf = (cases: readonly Judged[]) =>
  cases.filter((item): item is Required<Judged> => item.people !== undefined);

const judgeValues = (cases: readonly Judged[]) => cases.map(({ judge }) => judge);

export function meanWithSlope(cases: readonly Judged[], slope: number, all = judgeValues(cases)): number {
  const residuals = sampleOf(cases).map(({ people, judge }) => people - slope * judge);
  return mean(residuals) + slope * mean(all);
}

/**
 * It needs at least three cases with people's values. `all` gives the judge's value for every case, where `cases`
 * holds only the sample. The interval is not clipped.
 */
export function correctedMean(
  cases: readonly Judged[],
  alpha = ALPHA,
  all = judgeValues(cases),
): CorrectedMean {
  const sample = sampleOf(cases);
  const judged = judgeValues(sample);
  const f = centred(judged);
  const y = centred(sample.map(({ people }) => people));
  const slope = hasSpread(judged) ? clamp(dot(y, f) / dot(f, f), [0, 1]) : 0;

  const residuals = centred(sample.map(({ people, judge }) => people - slope * judge));
  const spread = (dot(residuals, residuals) + PRIOR_SQUARES) / (sample.length - 2);
  const floor = (slope * standardDeviation(all)) ** 2 / all.length;

  const estimate = meanWithSlope(cases, slope, all);
  const half = tQuantile(1 - alpha / 2, sample.length - 2) * Math.sqrt(spread / sample.length + floor);
  return { slope, estimate, interval: [estimate - half, estimate + half], spread, floor };
}

/** About how many labelled cases would tell a mean of this size from 0. Infinite if no number would. */
export function labelsNeeded(
  size: number,
  { spread, floor }: Pick<CorrectedMean, "spread" | "floor">,
  alpha = ALPHA,
): number {
  const allowed = 1 / pairsNeeded(size, 1, alpha) - floor;
  return allowed > 0 ? Math.ceil(spread / allowed) : Infinity;
}

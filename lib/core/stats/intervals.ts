import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { ALPHA } from "./alpha";
import { mean, standardDeviation } from "./moments";

export type Interval = [low: number, high: number];

const POWER = 0.8;

const zFor = (alpha: number) => normalQuantile(1 - alpha / 2, 0, 1);

export const clamp = (value: number, [min, max]: Interval) => Math.min(max, Math.max(min, value));

export function clipInterval([low, high]: Interval, [min, max]: Interval): Interval {
  return [Math.max(low, min), Math.min(high, max)];
}

/** Wilson's score interval for a rate, without continuity correction. */
export function wilsonInterval(passed: number, total: number, alpha = ALPHA): Interval {
  const z2 = zFor(alpha) ** 2;
  const centre = (passed + z2 / 2) / (total + z2);
  const half = Math.sqrt(z2 * ((passed * (total - passed)) / total + z2 / 4)) / (total + z2);
  return [passed === 0 ? 0 : centre - half, passed === total ? 1 : centre + half];
}

/** Student's interval for a mean, which needs two values. */
export function tInterval(values: readonly number[], alpha = ALPHA): Interval {
  const standardError = standardDeviation(values) / Math.sqrt(values.length);
  const half = tQuantile(1 - alpha / 2, values.length - 1) * standardError;
  const centre = mean(values);
  return [centre - half, centre + half];
}

/**
 * Tango's (1998) score interval for a difference of paired rates, where `up` pairs were passed by the
 * candidate alone and `down` by the baseline alone.
 */
export function tangoInterval(up: number, down: number, pairs: number, alpha = ALPHA): Interval {
  const z = zFor(alpha);
  // Exchanging the sides mirrors the interval, so one search finds either end.
  return [tangoLowerLimit(up, down, pairs, z), -tangoLowerLimit(down, up, pairs, z)];
}

function tangoLowerLimit(up: number, down: number, pairs: number, z: number): number {
  const rejects = (difference: number) => {
    // The most likely share of `down` pairs, given that the true difference is this one.
    const b = (2 * pairs - up + down) * difference - up - down;
    const c = -down * difference * (1 - difference);
    const downShare = (Math.sqrt(Math.max(0, b * b - 8 * pairs * c)) - b) / (4 * pairs);
    const variance = pairs * (2 * downShare + difference * (1 - difference));
    return up - down - pairs * difference > z * Math.sqrt(Math.max(0, variance));
  };

  let low = -1;
  let high = (up - down) / pairs;
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (rejects(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** How many pairs give an 80% chance of telling this difference from none. */
export function pairsNeeded(difference: number, deviation: number, alpha = ALPHA): number {
  return Math.ceil((((zFor(alpha) + normalQuantile(POWER, 0, 1)) * deviation) / difference) ** 2);
}

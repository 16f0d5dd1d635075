// When a monitor's pass rate is clearly below its floor, and when it has recovered. docs/statistics.md gives the method.
import { DAY_MS } from "../values/time";

/** How many of the latest graded traces the rule reads. */
export const ALERT_WINDOW = 1000;

/** How often the rule is applied to a monitor that has new scores. */
export const LOOK_EVERY_MS = 10_000;

const MONTH_MS = 30 * DAY_MS;

/** For a pass rate that sits exactly at its floor, the least mean time between false alerts. */
const MONTHS_BETWEEN_FALSE_ALERTS = 2;

/** Thinner traffic is treated as this many units a month, so that a few failures never make an alert. */
const LEAST_MONTHLY_UNITS = 2000;

export interface GradedTrace {
  /** When the trace began, in ms. */
  at: number;
  sessionId: string | null;
  passed: boolean;
}

export interface AlertState {
  isBelow: boolean;
  /** The time of the newest trace when the state last changed. Only later traces can change it again. */
  since: number;
}

/**
 * Applies the rule to the latest `ALERT_WINDOW` traces, newest first. It gives the same object if nothing changes.
 * A monitor's floors share one allowance of false alerts.
 */
export function nextAlertState(
  state: AlertState,
  latest: readonly GradedTrace[],
  floor: number,
  floorCount = 1,
): AlertState {
  const [newest] = latest;
  if (!newest) return state;

  const { rates } = unitsOf(latest, state.since);
  // Traffic at the floor is never clearly above it, so recovery is judged against a rate a little lower.
  const evidence = state.isBelow
    ? evidenceBelow(
        rates.map((rate) => 1 - rate),
        1 - floor + Math.min(smallFall(floor), floor / 2),
      )
    : evidenceBelow(rates, floor);

  const needed = MONTHS_BETWEEN_FALSE_ALERTS * floorCount;
  // Counting the window's units costs as much as the rest, and most looks fail even the lowest bar.
  const isClear = evidence >= needed * LEAST_MONTHLY_UNITS && evidence >= needed * monthlyUnits(latest);
  return isClear ? { isBelow: !state.isBelow, since: newest.at } : state;
}

/** Each session, and each trace that has none, with the most recently active first: its pass rate and its traces. */
function unitsOf(latest: readonly GradedTrace[], since: number): { rates: number[]; counts: number[] } {
  const rates: number[] = [];
  const counts: number[] = [];
  const places = new Map<string, number>();

  for (const { at, sessionId, passed } of latest) {
    if (at <= since) break;
    const place = sessionId === null ? undefined : places.get(sessionId);
    if (place === undefined) {
      if (sessionId !== null) places.set(sessionId, rates.length);
      rates.push(Number(passed));
      counts.push(1);
    } else {
      const count = counts[place] ?? 0;
      rates[place] = ((rates[place] ?? 0) * count + Number(passed)) / (count + 1);
      counts[place] = count + 1;
    }
  }
  return { rates, counts };
}

/** The run of latest units that lies most clearly below the floor: its pass rate, and how many traces it has. */
export function recentFall(latest: readonly GradedTrace[], since: number, floor: number) {
  const { rates, counts } = unitsOf(latest, since);
  let passed = 0;
  let graded = 0;
  let clearest = { rate: floor, graded, shortfall: 0 };
  for (const [index, rate] of rates.entries()) {
    passed += rate;
    graded += counts[index] ?? 0;
    const shortfall = (floor * (index + 1) - passed) / Math.sqrt(index + 1);
    if (shortfall > clearest.shortfall) clearest = { rate: passed / (index + 1), graded, shortfall };
  }
  return { rate: clearest.rate, graded: clearest.graded };
}

/** More traffic gives chance more tries, so it needs more evidence. Until the window is full, its pace says little. */
function monthlyUnits(latest: readonly GradedTrace[]): number {
  if (latest.length < ALERT_WINDOW) return 0;
  const spanMs = Math.max(1000, (latest[0]?.at ?? 0) - (latest.at(-1)?.at ?? 0));
  return (unitsOf(latest, -Infinity).rates.length * MONTH_MS) / spanMs;
}

/** About the smallest fall that a full window can show: 5 points from a floor of 80%. */
const smallFall = (floor: number) => Math.sqrt(floor * (1 - floor)) / 8;

/**
 * The Shiryaev-Roberts statistic: the likelihood ratio of a fall against the floor, summed over every unit at which
 * the fall may have begun, and averaged over three sizes of fall. Each unit's factor is linear in its rate, so its
 * mean is at most 1 wherever the true rate is at the floor or above, however a session's traces are correlated.
 */
function evidenceBelow(rates: readonly number[], floor: number): number {
  const falls = [
    { size: smallFall(floor), weight: 0.15 },
    { size: 0.2, weight: 0.7 },
    { size: 0.4, weight: 0.15 },
  ];

  let evidence = 0;
  for (const { size, weight } of falls) {
    const slope = Math.min(size, 0.9 * floor) / (floor * (1 - floor));
    let statistic = 0;
    for (let index = rates.length - 1; index >= 0; index--) {
      statistic = (statistic + 1) * (1 + slope * (floor - (rates[index] ?? floor)));
      // A long run of failures must not reach Infinity, which no passes could bring down.
      if (statistic > 1e100) statistic = 1e100;
    }
    evidence += weight * statistic;
  }
  return evidence;
}

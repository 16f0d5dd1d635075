import { mean, sum } from "./moments";

export type Rating = string | number;

export type Level = "nominal" | "ordinal" | "interval";

function tally<T>(values: readonly T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The distance between every ordered pair of the values, summed. */
const TOTAL_DISTANCE = {
  nominal: (values: readonly Rating[]) =>
    values.length ** 2 - sum([...tally(values).values()].map((count) => count ** 2)),
  interval(values: readonly Rating[]) {
    const centre = mean(values.map(Number));
    return 2 * values.length * sum(values.map((value) => (Number(value) - centre) ** 2));
  },
};

/** Krippendorff's ordinal distance is the interval distance between mid-ranks. */
function toMidRanks(units: readonly (readonly Rating[])[]): number[][] {
  const ranks = new Map<Rating, number>();
  let below = 0;
  for (const [value, count] of [...tally(units.flat())].sort(([a], [b]) => Number(a) - Number(b))) {
    ranks.set(value, below + count / 2);
    below += count;
  }
  return units.map((unit) => unit.map((value) => ranks.get(value) ?? 0));
}

/** Takes each unit's ratings. Null if no unit has two, or if every rating is the same. */
export function krippendorffAlpha(allUnits: readonly (readonly Rating[])[], level: Level): number | null {
  const pairable = allUnits.filter((unit) => unit.length > 1);
  const units: readonly (readonly Rating[])[] = level === "ordinal" ? toMidRanks(pairable) : pairable;
  const distance = TOTAL_DISTANCE[level === "nominal" ? "nominal" : "interval"];

  const values = units.flat();
  if (new Set(values).size < 2) return null;

  const observed = sum(units.map((unit) => distance(unit) / (unit.length - 1)));
  return 1 - (observed * (values.length - 1)) / distance(values);
}

export interface PairAgreement {
  agree: number;
  total: number;
  /** Unweighted. Null if both raters gave the same single answer throughout. */
  kappa: number | null;
}

export function cohenKappa(pairs: readonly (readonly [Rating, Rating])[]): PairAgreement {
  const total = pairs.length;
  const agree = pairs.filter(([a, b]) => a === b).length;
  const seconds = tally(pairs.map(([, b]) => b));
  const byChance = sum(
    [...tally(pairs.map(([a]) => a))].map(([value, count]) => count * (seconds.get(value) ?? 0)),
  );
  return {
    agree,
    total,
    kappa: byChance === total ** 2 ? null : (agree * total - byChance) / (total ** 2 - byChance),
  };
}

import { LRUCache } from "lru-cache";
import { LARGE_EXPERIMENT } from "@/lib/core/experiment/status";
import { shared } from "@/lib/engine/shared";
import type { Experiment } from "@/lib/platform/database/client";

const ATTEMPTS_PER_MS = 10;

const known = shared("counts", () => new LRUCache<string, object>({ max: 1000 }));

/**
 * Caches a count over a large running experiment, which reads all its rows and which every open page polls. The time
 * to live grows with its size, so that watching takes the same small share of the database at any size. `weight` is
 * how many times more this costs than a plain count.
 */
export async function cached<T extends object>(
  name: string,
  { runKey, caseCount, repetitions, cancelledAt, pausedReason }: Experiment,
  count: () => Promise<T>,
  weight = 1,
): Promise<T> {
  const attempts = caseCount * repetitions;
  if (attempts < LARGE_EXPERIMENT || !runKey || cancelledAt || pausedReason) return count();

  const key = `${name} ${runKey}`;
  const kept = known.get(key) as T | undefined;
  if (kept) return kept;
  const value = await count();
  known.set(key, value, { ttl: Math.ceil((weight * attempts) / ATTEMPTS_PER_MS) });
  return value;
}

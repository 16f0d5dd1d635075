import { LRUCache } from "lru-cache";
import { LARGE_EXPERIMENT } from "@/lib/core/experiment/status";
import type { Experiment } from "@/lib/platform/database/client";
import { shared } from "@/lib/platform/shared";

const ATTEMPTS_PER_MS = 10;

const known = shared("counts", () => new LRUCache<string, object>({ max: 1000 }));

/**
 * Counting a running experiment reads all its rows, and every open page asks again and again. So a large one's
 * counts are kept for a time that grows with its size, and watching it takes the same small share at any size.
 * `weight` is how many times dearer this is than a plain count.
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

import { LRUCache } from "lru-cache";
import { sizeOf } from "@/lib/core/values/batches";
import type { Sample } from "./evaluators/sample";
import type { FinishedAttempt } from "./store";

const MOST_CHARACTERS = 16 * 2 ** 20;

/** Most outputs are graded soon after they are stored. A store keeps them here until then, so as not to read them back. */
export class RecentSamples {
  readonly #kept = new LRUCache<string, { sample: Sample; gradingsLeft: number }>({
    maxSize: MOST_CHARACTERS,
  });

  /** Call it once the attempt is stored. */
  add({ attemptId, result, scores, sample }: FinishedAttempt): void {
    const gradingsLeft = scores.filter(({ grade }) => grade === null).length;
    if (!sample || gradingsLeft === 0) this.#kept.delete(attemptId);
    else this.#kept.set(attemptId, { sample: sample(), gradingsLeft }, { size: sizeOf(result) });
  }

  /** For one of the attempt's gradings. */
  take(attemptId: string): Sample | undefined {
    const kept = this.#kept.get(attemptId);
    if (kept && --kept.gradingsLeft === 0) this.#kept.delete(attemptId);
    return kept?.sample;
  }
}

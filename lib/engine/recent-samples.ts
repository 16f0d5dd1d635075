import { LRUCache } from "lru-cache";
import { sizeOf } from "@/lib/core/values/batches";
import type { Sample } from "./evaluators/sample";
import type { FinishedAttempt } from "./store";

const MOST_CHARACTERS = 16 * 2 ** 20;

/** Most outputs are graded soon after they are stored. A store keeps them here until then, so as not to read them back. */
export class RecentSamples {
  readonly #kept = new LRUCache<string, { sample: Sample; gradingsLeft: number }>({
    max: 1000,
    maxSize: MOST_CHARACTERS,
  });

  /** Call it once the attempt is stored. */
  add({ attemptId, result, scores, sample }: FinishedAttempt): void {
    const gradingsLeft = scores.filter(({ grade }) => grade === null).length;
    if (!sample || gradingsLeft === 0) this.#kept.delete(attemptId);
    else this.#kept.set(attemptId, { sample: sample(), gradingsLeft }, { size: sizeOf(result) });
  }

  get attemptIds(): string[] {
    return [...this.#kept.keys()];
  }

  /** For each of these gradings, its attempt's sample if that is kept. An attempt may be named several times. */
  take(attemptIds: (string | null)[]): (Sample | undefined)[] {
    const found = attemptIds.map((id) => (id === null ? undefined : this.#kept.get(id)));
    for (const [index, kept] of found.entries())
      if (kept && --kept.gradingsLeft === 0) this.#kept.delete(attemptIds[index] as string);
    return found.map((kept) => kept?.sample);
  }
}

import type { Json } from "@/lib/core/json";
import type { EvaluatorConfigOf } from "@/lib/core/schemas/evaluator";
import type { Sample } from "../sample";

export interface Finding {
  holds: boolean;
  /** What is so, in words that stay true when the check is turned round with `not`. */
  fact: string;
}

/** The subject is the output, or the part of it that was selected. */
export type Test = (subject: Json, sample: Sample) => Finding;

/**
 * Given the settings and then the value to look for, gives the test itself. Either step throws an `AppError`
 * for what it cannot use.
 */
export type Check = (config: EvaluatorConfigOf<"assertion">) => (wanted: Json) => Test;

/** Text as people compare it: an accent is the same letter however it is encoded, and so is a line end. */
export function comparable(text: string, ignoreCase = false): string {
  const normal = text.normalize("NFC").replaceAll("\r\n", "\n");
  return ignoreCase ? normal.toLowerCase() : normal;
}

/** Other items may come in between. `found` says what there is. */
export function hasInOrder(items: string[], wanted: string[], found: string): Finding {
  const holds = items.reduce((next, item) => next + Number(item === wanted[next]), 0) === wanted.length;
  return {
    holds,
    fact: `${found}, which ${holds ? "has" : "does not have"} ${wanted.join(", ")} in that order.`,
  };
}

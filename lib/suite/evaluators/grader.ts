import type { Json } from "@/lib/core/values/json";

/** What a kind makes of a suite's evaluator in code. */
export interface CodeGrader {
  /** Gives the code's answer to a request, and rejects if there is none. */
  ask(request: object): Promise<Json>;
  /** Hashes of the code, so that an edit makes a new version of the evaluator. */
  hashes: Record<string, string | undefined>;
}

export const timedOut = (seconds: number) => new Error(`It gave no answer within ${seconds} s.`);

import type { Failure } from "@/lib/core/experiment/attempts";
import { clip } from "@/lib/core/values/text";

// Servers have many words for an ordinary ending, such as `eos` and `end_turn`, so only the others are listed.

const TOKEN_LIMIT = /length|max_?(new_|output_|completion_)?tokens|context_window|^limit$|token_limit/i;

const FILTERED =
  /filter|refus|safety|sensitive|recitation|blocklist|prohibited|spii|guardrail|moderat|toxic|armor/i;

const FAILED =
  /error|abort|cancel|fail|time_?d?_?out|insufficient|interrupt|incomplete|overload|repetition|malformed|unexpected|too_many|missing|pause|(^|_)other$|^language$|^no_image$/i;

export function isTokenLimit(reason: string | undefined): boolean {
  return TOKEN_LIMIT.test(reason ?? "");
}

/** Why an answer that ended for this reason cannot be graded, if it cannot. */
export function failureOfEnding(reason = ""): Failure | undefined {
  if (isTokenLimit(reason)) return undefined;
  const shown = clip(reason, 200);
  if (FILTERED.test(reason))
    return { code: "content_filtered", message: `The provider filtered the reply (${shown}).` };
  if (FAILED.test(reason))
    return { code: "provider_error", message: `The model stopped before its answer was whole (${shown}).` };
  return undefined;
}

export const REASONING_EXHAUSTED: Failure = {
  code: "reasoning_exhausted",
  message: "The model reached its token limit before it answered. Raise the limit.",
};

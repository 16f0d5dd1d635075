import type { Case } from "@/lib/core/cases";
import type { Json, JsonObject } from "@/lib/core/json";
import type { Grade } from "@/lib/core/scores";
import type { Answer, PreparedCall } from "../calls/call";
import type { Endpoint } from "../calls/endpoint";

/** What an evaluator looks at. */
export interface Sample {
  case: Case;
  output: Json;
  context?: Json;
}

export interface LocalEvaluator {
  endpoint: null;
  grade(sample: Sample): Grade;
}

export interface CalledEvaluator {
  endpoint: Endpoint;
  prepare(sample: Sample): PreparedCall;
  read(answer: Answer): Grade;
}

export type Evaluator = LocalEvaluator | CalledEvaluator;

/** What an evaluator's templates see. */
export function scopeOf({ case: { input, expected, metadata }, output, context }: Sample): JsonObject {
  return {
    ...input,
    metadata,
    output,
    ...(expected === undefined ? {} : { expected }),
    ...(context === undefined ? {} : { context }),
  };
}

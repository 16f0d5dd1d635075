import { invalid } from "@/lib/core/errors";
import type { Grade } from "@/lib/core/score/scores";
import type { Output } from "../calls/answer";
import type { PreparedCall } from "../calls/call";
import type { Endpoint } from "../calls/endpoint";
import { HIDDEN } from "../calls/hide-secrets";
import type { Sample } from "./sample";

export interface LocalEvaluator {
  endpoint: null;
  grade(sample: Sample): Grade;
}

/** One call of an evaluator, and how its answer is read. */
export interface Question {
  call: PreparedCall;
  read(answer: Output): Grade;
}

export type GradedValue = Extract<Grade, { status: "graded" }>;

export interface CalledEvaluator {
  endpoint: Endpoint;
  /** Throws an `AppError` where the sample lacks what it needs. */
  prepare(sample: Sample): Question[];
  /** For an evaluator that does not always ask exactly one question. */
  conclude?(grades: GradedValue[]): Grade;
}

export type Evaluator = LocalEvaluator | CalledEvaluator;

/** The case itself says that it wants no such score. */
export class SkippedError extends Error {}

/** For an evaluator that cannot be told what `[key]` stands for, and so could give a wrong score for it. */
export function refuseHiddenKey({ hasHiddenKey }: Sample, sent: string): void {
  if (hasHiddenKey && sent.includes(HIDDEN))
    throw invalid("The reply quotes a key, which is never sent to an evaluator, so it cannot be graded.");
}

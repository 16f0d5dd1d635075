import { invalid } from "@/lib/core/errors";
import type { EvaluatorConfigOf, EvaluatorKind } from "@/lib/core/evaluator/schema";
import type { Grade } from "@/lib/core/score/scores";
import type { Output, PreparedCall } from "../calls/answer";
import type { Endpoint, FindEndpoint } from "../calls/endpoint";
import { HIDDEN } from "../calls/hide-secrets";
import type { Sample } from "./sample";

/** Makes a call to the evaluator's connection. It rejects if the call fails. */
export type Ask = (call: PreparedCall) => Promise<Output>;

/** Where a case lacks what it needs, each method throws a `MissingFieldError`. Any other fault is a grading error. */
export interface Evaluator {
  /** Null if it calls no connection. */
  endpoint: Endpoint | null;
  /** `createEvaluator` sets this from the kind's traits. */
  isInstant?: boolean;
  /** Gives the calls that grading would make, at once and without making any. It runs on every case before a launch. */
  dryRun(sample: Sample): PreparedCall[];
  grade(sample: Sample, ask: Ask): Grade | Promise<Grade>;
}

/** Refuses a configuration that could never run, naming the field at fault. */
export type CreateEvaluator<Kind extends EvaluatorKind = EvaluatorKind> = (
  config: EvaluatorConfigOf<Kind>,
  findEndpoint: FindEndpoint,
) => Evaluator | Promise<Evaluator>;

/** Thrown when the case itself says that it wants no such score. */
export class SkippedError extends Error {}

/** Refuses to send an evaluator text in which a key was hidden, since it could score `[key]` wrongly. */
export function refuseHiddenKey({ hasHiddenKey }: Sample, sent: string): void {
  if (hasHiddenKey && sent.includes(HIDDEN))
    throw invalid("The reply quotes a key, which is never sent to an evaluator, so it cannot be graded.");
}

// What is kept of a paid result that cannot be kept whole.
import type { TraceStep } from "@/lib/core/experiment/attempts";
import { sizeOf } from "@/lib/core/values/batches";
import { clip } from "@/lib/core/values/text";
import { isDeeperThan } from "@/lib/files/json-records";
import { failure } from "./calls/answer";
import type { Completed } from "./calls/call";
import type { FinishedAttempt, FinishedGrading } from "./store";

/** In millions of characters. Escaping can make a text seven times as long, and a string holds 536 million. */
const LARGEST_RESULT = 70;

/** Writing JSON takes stack for each level, and an upload takes little more than this. */
const DEEPEST_ANSWER = 200;

const SHORTENED_LENGTH = 1000;

/** Cuts short the raw requests and replies, which no evaluator reads. Each request repeats a whole conversation. */
export function shortenTrace(trace: TraceStep[], reason: string): TraceStep[] {
  const steps = trace.map((step) =>
    step.detail && (step.kind === "request" || step.kind === "response")
      ? { ...step, detail: clip(step.detail, SHORTENED_LENGTH) }
      : step,
  );
  return [...steps, { kind: "note", title: "Raw requests and replies are cut short", detail: reason }];
}

/** The attempt with less and less of it, for a store to try in turn. Its charges are the last to go. */
export function lesserAttempts(whole: FinishedAttempt, reason: string): FinishedAttempt[] {
  const { attemptId, result } = whole;
  if (result.status === "returned") return [];

  const message = `The result could not be stored (${reason}).`;
  const shortened = { ...result, trace: shortenTrace(result.trace, message) };
  const failed = { ...result, answer: failure("not_stored", message), trace: [] };
  const errored = whole.scores.map(({ seriesId, grade }) => ({
    seriesId,
    grade: grade && { status: "errored" as const, comment: message },
  }));
  return [
    { ...whole, result: shortened },
    { attemptId, result, scores: errored },
    { attemptId, result: failed, scores: [] },
    { attemptId, result: { ...failed, latencyMs: null, charges: [] }, scores: [] },
  ];
}

/** The same for a grading. */
export function lesserGradings(whole: FinishedGrading, reason: string): FinishedGrading[] {
  const { result } = whole;
  if (result.status === "returned") return [];

  const grade = { status: "errored" as const, comment: `The score could not be stored (${reason}).` };
  return [
    { ...whole, result: { ...result, grade } },
    { ...whole, result: { ...result, grade, charges: [] } },
  ];
}

/** As much of the attempt as any store can take. */
export function withinSizeLimit(whole: FinishedAttempt): FinishedAttempt {
  const fits = (attempt: FinishedAttempt) => sizeOf(attempt) <= LARGEST_RESULT * 1e6;
  if (fits(whole)) return whole;
  return lesserAttempts(whole, `it has over ${LARGEST_RESULT} million characters`).find(fits) ?? whole;
}

export function withinDepthLimit(result: Completed): Completed {
  const { answer } = result;
  if ("failure" in answer) return result;
  if (![answer.output, answer.context ?? null].some((part) => isDeeperThan(part, DEEPEST_ANSWER)))
    return result;
  const message = `The result could not be stored (it is nested over ${DEEPEST_ANSWER} levels deep).`;
  return { ...result, answer: failure("not_stored", message) };
}

// What is kept of a paid result that cannot be kept whole.
import { NO_TRACE } from "@/lib/core/trace/pack";
import type { Trace } from "@/lib/core/trace/schema";
import { sizeOf } from "@/lib/core/values/batches";
import { failure } from "./calls/answer";
import type { FinishedAttempt, FinishedGrading } from "./store";

/** In millions of characters. Escaping can make a text seven times as long, and a string holds 536 million. */
const LARGEST_RESULT = 70;

/** Leaves out the raw requests and replies, which no evaluator reads. */
export function shortenTrace(trace: Trace, reason: string): Trace {
  const note = { code: "shortened" as const, text: `Raw requests and replies are left out. ${reason}` };
  const spans = trace.spans.map(({ request, response, notes, ...span }) => ({
    ...span,
    notes: span.parentId === null ? [...(notes ?? []), note] : notes,
    request: request && { ...request, body: undefined },
    response: response && { ...response, body: undefined },
  }));
  return { ...trace, spans };
}

/** Ever smaller versions of an attempt, for a store to try in turn. Its charges are the last to be dropped. */
export function reducedAttempts(whole: FinishedAttempt, reason: string): FinishedAttempt[] {
  const { attemptId, result } = whole;
  if (result.status === "returned") return [];

  const message = `The result could not be stored (${reason}).`;
  const shortened = { ...result, trace: shortenTrace(result.trace, message) };
  const failed = { ...result, answer: failure("not_stored", message), trace: NO_TRACE };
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

/** Ever smaller versions of a grading, for a store to try in turn. */
export function reducedGradings(whole: FinishedGrading, reason: string): FinishedGrading[] {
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
  return reducedAttempts(whole, `it has over ${LARGEST_RESULT} million characters`).find(fits) ?? whole;
}

// What becomes of work that was in flight when its process stopped, and what a retry takes up.
import { MAX_GRADING_TRIES, type AttemptStatus } from "@/lib/core/experiment/attempts";

/** A call may have been paid for, so only a retry sends it again. Playing back a file costs nothing. */
export function interruptedAttempt({ isRecorded }: { isRecorded: boolean }) {
  return isRecorded
    ? ({ status: "queued" } as const)
    : ({ status: "indeterminate", errorCode: "invocation_indeterminate" } as const);
}

/** A grading that calls nothing is simply done again, and the interrupted try does not count. */
export function interruptedGrading({ isCalled }: { isCalled: boolean }) {
  return { status: isCalled ? "errored" : "pending" } as const;
}

/** A recorded file would only say the same again. */
export function retriedAttempts({ isRecorded }: { isRecorded: boolean }): AttemptStatus[] {
  return isRecorded ? [] : ["failed", "indeterminate"];
}

/** A score that was given along with its attempt has had one try. */
export const RETRIED_GRADINGS = { status: "errored", maxTries: MAX_GRADING_TRIES } as const;

/** What a score or a scenario is of: an attempt, an ordered pair of attempts, or a production trace. */
export interface Target {
  attemptId: string | null;
  otherAttemptId?: string | null;
  traceId?: string | null;
}

/** The id of the attempt, the pair's first attempt or the trace. */
export const outputIdOf = ({ attemptId, traceId }: Target) => attemptId ?? traceId ?? "";

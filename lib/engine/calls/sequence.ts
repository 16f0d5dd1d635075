import { setMaxListeners } from "node:events";
import type { TraceStep } from "@/lib/core/experiment/attempts";
import { failure, type Answer } from "./answer";
import { makeCall, type Completed, type PreparedCall, type Returned } from "./call";
import type { Charge } from "./charge";
import { secretsOf, type Secret } from "./hide-secrets";
import type { Urgency } from "./throttle";

const NEVER = new AbortController().signal;
setMaxListeners(0, NEVER);

class NotBegun {
  constructor(readonly result: Returned) {}
}

/** The calls that go into one attempt or one grading. */
export interface Sequence {
  trace: TraceStep[];
  /** Those of every connection that has been called. */
  secrets: Secret[];
  /** With `isFree`, the call is left out of the charges. */
  call(prepared: PreparedCall, isFree?: boolean): Promise<Answer>;
}

/** Once one call is paid for, the work cannot go back in the queue. It is finished, or it fails. */
export async function inSequence<Result>(
  urgency: Urgency,
  work: (sequence: Sequence) => Promise<Result>,
  ifThrown: (error: unknown) => Result,
): Promise<(Omit<Completed, "answer"> & { answer: Result }) | Returned> {
  const whole = {
    status: "completed" as const,
    trace: [] as TraceStep[],
    latencyMs: 0,
    charges: [] as Charge[],
    secrets: [] as Secret[],
  };
  let isBegun = false;
  let pauseReason: string | undefined;

  async function call(prepared: PreparedCall, isFree?: boolean): Promise<Answer> {
    const result = await makeCall(prepared, isBegun ? { ...urgency, stop: NEVER } : urgency);
    // After the call, which may have fetched a new token.
    for (const secret of secretsOf(prepared.endpoint))
      if (!whole.secrets.some(({ value }) => value === secret.value)) whole.secrets.push(secret);
    if (result.status === "returned") {
      if (!isBegun) throw new NotBegun(result);
      pauseReason = result.pauseReason;
      return failure("provider_error", pauseReason ?? "It was cut short.");
    }

    isBegun = true;
    whole.trace.push(...result.trace);
    whole.latencyMs += result.latencyMs ?? 0;
    if (!isFree) whole.charges.push(...result.charges);
    return result.answer;
  }

  try {
    const answer = await work({ trace: whole.trace, secrets: whole.secrets, call });
    return { ...whole, answer, pauseReason };
  } catch (error) {
    if (error instanceof NotBegun) return error.result;
    return { ...whole, answer: ifThrown(error), latencyMs: isBegun ? whole.latencyMs : null };
  }
}

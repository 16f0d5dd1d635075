import { setTimeout as sleep } from "node:timers/promises";
import type { Failure, TraceStep } from "@/lib/core/attempts";
import type { Json } from "@/lib/core/json";
import { chargeFor, type Charge, type Endpoint, type Usage } from "./endpoint";
import { gateOf, type Urgency } from "./gate";
import { hideKey } from "./hide-key";
import { CallError, type Problem } from "./problem";
import { senderFor, type HttpRequest, type Send } from "./transport";

const MAX_TRIES = 5;

/** A provider that asks for a longer wait than this pauses the work instead. */
const MAX_WAIT_MS = 10 * 60_000;

/** The same, for a call that a person is watching. */
const MAX_URGENT_WAIT_MS = 15_000;

export type Answer = { output: Json; context?: Json; truncated?: boolean } | { failure: Failure };

export interface Reply {
  answer: Answer;
  steps: TraceStep[];
  usage?: Usage;
}

/** A request that is ready to go. Given another `send`, it shows what it would have sent. */
export interface PreparedCall {
  endpoint: Endpoint;
  model: string | null;
  run(send: Send): Promise<Reply>;
}

export interface Completed {
  status: "completed";
  answer: Answer;
  trace: TraceStep[];
  /** Of the last try alone, without any wait. */
  latencyMs: number | null;
  charges: Charge[];
}

/** Nothing was done or paid for, so the work can go back in the queue. */
export interface Returned {
  status: "returned";
  pauseReason?: string;
}

type Try = { latencyMs: number; requests: TraceStep[] } & ({ reply: Reply } | { problem: Problem });

export async function tryOnce({ endpoint, run }: PreparedCall): Promise<Try> {
  const requests: TraceStep[] = [];
  const send = senderFor(endpoint);
  let latencyMs = 0;

  const timedSend: Send = async (request) => {
    requests.push({ kind: "request", title: `${request.method} ${request.url}`, detail: request.body });
    const start = performance.now();
    return send(request).finally(() => (latencyMs += Math.round(performance.now() - start)));
  };

  try {
    return { reply: await run(timedSend), latencyMs, requests };
  } catch (error) {
    if (error instanceof CallError) return { problem: error.problem, latencyMs, requests };
    throw error;
  }
}

/** Makes a call at its connection's pace, and sends it again only when it was turned away unanswered. */
export async function makeCall(call: PreparedCall, urgency: Urgency): Promise<Completed | Returned> {
  const gate = gateOf(call.endpoint.id);
  const refusals: TraceStep[] = [];
  let [limits, faults] = [0, 0];
  let answersSeen = gate.answers;

  for (;;) {
    if (urgency.isUrgent && gate.closedUntil - Date.now() > MAX_URGENT_WAIT_MS) {
      const seconds = Math.ceil((gate.closedUntil - Date.now()) / 1000);
      return {
        status: "returned",
        pauseReason: `${call.endpoint.name} is limiting requests for another ${seconds} s.`,
      };
    }
    if (!(await gate.enter(urgency))) return { status: "returned" };

    let outcome: Try;
    let [tries, waitMs] = [0, 0];
    try {
      outcome = await tryOnce(call);
      if ("reply" in outcome) gate.noteAnswer();
      else {
        // While other calls get through, a rate limit is only a wait, so its count starts again.
        if (gate.answers !== answersSeen) limits = 0;
        answersSeen = gate.answers;
        tries = outcome.problem.kind === "rate_limit" ? ++limits : ++faults;
        waitMs = waitAfter(outcome.problem, tries);
        if (outcome.problem.kind === "rate_limit" && waitMs <= MAX_WAIT_MS) gate.slowDown(waitMs);
      }
    } finally {
      gate.leave();
    }

    const trace = [...refusals, ...outcome.requests];
    const done = { status: "completed", trace, latencyMs: outcome.latencyMs } as const;
    if ("reply" in outcome) {
      const { answer, steps, usage } = outcome.reply;
      return {
        ...done,
        answer,
        trace: [...trace, ...steps],
        charges: [chargeFor(call.endpoint, call.model, usage)],
      };
    }

    const { problem } = outcome;
    const { message } = problem;
    if (problem.kind === "failure") {
      const charges = problem.mayBeCharged ? [chargeFor(call.endpoint, call.model)] : [];
      return { ...done, answer: { failure: { code: problem.code, message } }, charges };
    }
    if (problem.kind === "server_error" && tries >= MAX_TRIES) {
      return { ...done, answer: { failure: { code: "provider_error", message } }, charges: [] };
    }
    if (problem.kind === "fatal" || tries >= MAX_TRIES) return { status: "returned", pauseReason: message };
    if (waitMs > (urgency.isUrgent && problem.kind !== "rate_limit" ? MAX_URGENT_WAIT_MS : MAX_WAIT_MS)) {
      return {
        status: "returned",
        pauseReason: `${message} It asks to wait ${Math.ceil(waitMs / 60_000)} minutes.`,
      };
    }

    refusals.push({
      kind: "refusal",
      title: `Turned away, then sent again after ${waitMs} ms`,
      detail: message,
    });
    if (problem.kind !== "rate_limit")
      await sleep(waitMs, undefined, { signal: urgency.stop }).catch(() => {});
  }
}

function waitAfter(problem: Problem, tries: number): number {
  if ("retryAfterMs" in problem && problem.retryAfterMs !== undefined) return Math.ceil(problem.retryAfterMs);

  // Most rate limits are by the minute, so their four waits add up to more than one.
  const backoff = problem.kind === "rate_limit" ? 2000 * 3 ** (tries - 1) : 250 * 2 ** (tries - 1);
  return Math.round(backoff * (1 + Math.random() / 4));
}

class Intercepted extends CallError {
  constructor(readonly request: HttpRequest) {
    super({ kind: "fatal", message: "A preview is never sent." });
  }
}

/** The exact request that a call would send, without its key. */
export async function previewCall({ endpoint, run }: PreparedCall): Promise<HttpRequest> {
  const caught: unknown = await run((request) => Promise.reject(new Intercepted(request))).catch(
    (error) => error,
  );
  if (!(caught instanceof Intercepted)) throw caught;

  const headers = Object.entries(caught.request.headers).map(([name, value]) => [
    name,
    /authorization|key/i.test(name) ? hideKey(value, endpoint) : value,
  ]);
  return { ...caught.request, headers: Object.fromEntries(headers) };
}

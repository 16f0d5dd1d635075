import { setTimeout as sleep } from "node:timers/promises";
import type { Trace } from "@/lib/core/trace/schema";
import type { Span } from "@/lib/core/trace/spans";
import type { Answer, PreparedCall, Reply } from "./answer";
import { chargeFor, type Charge } from "./charge";
import type { Endpoint, HttpRequest } from "./endpoint";
import { HIDDEN, hideSecrets, type Secret } from "./hide-secrets";
import { accessToken } from "./oauth";
import { CallError, type Problem } from "./problem";
import { throttleOf, type Urgency } from "./throttle";
import { senderFor, type Send } from "./transport";

const MAX_TRIES = 5;

/** A provider that asks for a longer wait than this pauses the work instead. */
const MAX_WAIT_MS = 10 * 60_000;

/** The longest wait for a call that a person is watching. */
const MAX_URGENT_WAIT_MS = 15_000;

export interface Completed {
  status: "completed";
  answer: Answer;
  /** Where it was traced elsewhere, as by a runner. */
  trace?: Trace;
  /** The latency of the last try alone, without any wait. */
  latencyMs: number | null;
  charges: Charge[];
  /** A local agent's files to keep, by path. */
  artifacts?: Map<string, Buffer>;
  /** Secrets that the result may quote. `withSecretsHidden` removes them before it is stored. */
  secrets?: Secret[];
  /** Set if the attempt failed midway for a reason that would fail the others too. */
  pauseReason?: string;
}

/** Nothing was done or paid for, so the work can go back in the queue. */
export interface Returned {
  status: "returned";
  pauseReason?: string;
}

/** A call that was made, with what its span shows. */
export type Made = Completed &
  Pick<Reply, "toolReport"> & { span: Partial<Span>; requests: Span["request"][] };

type Try = { latencyMs: number; requests: Span["request"][] } & ({ reply: Reply } | { problem: Problem });

export async function tryOnce({ endpoint, run }: PreparedCall): Promise<Try> {
  const requests: Span["request"][] = [];
  const send = senderFor(endpoint);
  let latencyMs = 0;

  const timedSend: Send = async (request) => {
    const url = endpoint.urlSecrets?.length ? hideSecrets(request.url, endpoint) : request.url;
    requests.push({ method: request.method, url, body: request.body });
    // Waiting for a token is no part of the latency.
    if (endpoint.oauth) await accessToken(endpoint, endpoint.oauth);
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

/** Makes a call at its connection's pace, and retries only if the call was refused without an answer. */
export async function makeCall(call: PreparedCall, urgency: Urgency): Promise<Made | Returned> {
  const throttle = throttleOf(call.endpoint.id);
  let notes: Span["notes"];
  let [limits, faults] = [0, 0];
  let answersSeen = throttle.answers;

  for (;;) {
    if (urgency.isUrgent && throttle.closedUntil - Date.now() > MAX_URGENT_WAIT_MS) {
      const seconds = Math.ceil((throttle.closedUntil - Date.now()) / 1000);
      return {
        status: "returned",
        pauseReason: `${call.endpoint.name} is limiting requests for another ${seconds} s.`,
      };
    }
    const leave = await takeTurn(call.endpoint, urgency);
    if (!leave) return { status: "returned" };

    let outcome: Try;
    let [tries, waitMs] = [0, 0];
    try {
      outcome = await tryOnce(call);
      if ("reply" in outcome) throttle.noteAnswer();
      else {
        // While other calls get through, a rate limit is only a wait, so its count starts again.
        if (throttle.answers !== answersSeen) limits = 0;
        answersSeen = throttle.answers;
        tries = outcome.problem.kind === "rate_limit" ? ++limits : ++faults;
        waitMs = waitAfter(outcome.problem, tries);
        if (outcome.problem.kind === "rate_limit" && waitMs <= MAX_WAIT_MS) throttle.slowDown(waitMs);
      }
    } finally {
      leave();
    }

    const { latencyMs, requests } = outcome;
    if ("reply" in outcome) {
      const { answer, usage, span = {}, toolReport } = outcome.reply;
      if (notes) span.notes = [...notes, ...(span.notes ?? [])];
      const charges = [chargeFor(call.endpoint, call.model, usage)];
      return { status: "completed", answer, span, toolReport, requests, latencyMs, charges };
    }

    const done = { status: "completed", span: { notes }, requests, latencyMs } as const;
    const { problem } = outcome;
    const { message } = problem;
    if (problem.kind === "failure") {
      const charges = problem.mayBeCharged ? [chargeFor(call.endpoint, call.model)] : [];
      return { ...done, answer: { failure: { code: problem.code, message } }, charges };
    }
    if (problem.kind === "server_error" && (tries >= MAX_TRIES || call.hasEffects)) {
      const code = problem.isTimeout ? "timeout" : "provider_error";
      return { ...done, answer: { failure: { code, message } }, charges: [] };
    }
    if (problem.kind === "fatal" || tries >= MAX_TRIES) return { status: "returned", pauseReason: message };
    if (waitMs > (urgency.isUrgent && problem.kind !== "rate_limit" ? MAX_URGENT_WAIT_MS : MAX_WAIT_MS)) {
      return {
        status: "returned",
        pauseReason: `${message} It asks to wait ${Math.ceil(waitMs / 60_000)} minutes.`,
      };
    }

    (notes ??= []).push({
      code: "retried",
      text: `Turned away, then sent again after ${waitMs} ms. ${message}`,
    });
    if (problem.kind !== "rate_limit")
      await sleep(waitMs, undefined, { signal: urgency.stop }).catch(() => {});
  }
}

/** Waits for the provider's throttle and then for the connection's own limits. Returns a function that frees the slot. */
async function takeTurn({ id, limiter }: Endpoint, urgency: Urgency): Promise<(() => void) | null> {
  const throttle = throttleOf(id);
  const { backlog = { calls: 0 } } = urgency;
  backlog.calls++;
  try {
    while (await throttle.enter(urgency)) {
      const release = limiter ? await limiter.acquire(urgency) : () => {};
      const leave = () => (release?.(), throttle.leave());
      // The provider may have asked for a pause during that second wait.
      if (release && Date.now() >= throttle.closedUntil) return leave;
      leave();
    }
    return null;
  } finally {
    backlog.calls--;
  }
}

function waitAfter(problem: Problem, tries: number): number {
  if ("retryAfterMs" in problem && problem.retryAfterMs !== undefined) return Math.ceil(problem.retryAfterMs);

  // Most rate limits are per minute, and an overload lasts about as long, so the four waits add up to over a minute.
  const isLong = problem.kind === "rate_limit" || "isOverloaded" in problem;
  const backoff = isLong ? 2000 * 3 ** (tries - 1) : 250 * 2 ** (tries - 1);
  return Math.round(backoff * (1 + Math.random() / 4));
}

class Intercepted extends CallError {
  constructor(readonly request: HttpRequest) {
    super({ kind: "fatal", message: "A preview is never sent." });
  }
}

/** The exact request that a call would send, without its secrets. */
export async function previewCall({ endpoint, run }: PreparedCall): Promise<HttpRequest> {
  const caught: unknown = await run((request) => Promise.reject(new Intercepted(request))).catch(
    (error) => error,
  );
  if (!(caught instanceof Intercepted)) throw caught;

  const headers = Object.entries(caught.request.headers).map(([name, value]) => [
    name,
    /authorization|key/i.test(name) ? hideSecrets(value, endpoint) : value,
  ]);
  const added = [...(endpoint.oauth ? ["authorization"] : []), ...Object.keys(endpoint.headers ?? {})];
  return {
    ...caught.request,
    headers: {
      ...Object.fromEntries([...headers, ...added.map((name) => [name, HIDDEN])]),
      ...endpoint.plainHeaders,
    },
  };
}

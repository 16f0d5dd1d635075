import { setTimeout as sleep } from "node:timers/promises";
import { connectionKind } from "@/lib/core/connection/schema";
import type { Trace } from "@/lib/core/trace/schema";
import type { Span } from "@/lib/core/trace/spans";
import { plural } from "@/lib/core/values/text";
import { signerOf } from "../credentials/signers";
import { failure, type Answer, type PreparedCall, type Reply } from "./answer";
import { responseOf } from "./app-call";
import { hasMarks, shownBody, withBytes } from "./attachment-marks";
import { chargeFor, type Charge, type Totals } from "./charge";
import type { Endpoint, HttpReply, HttpRequest } from "./endpoint";
import { HIDDEN, hideSecrets, type Secret } from "./hide-secrets";
import { CallError, type Problem } from "./problem";
import { MAX_WAIT_MS, Retries, type TurnedAway } from "./retries";
import { throttleOf, type Urgency } from "./throttle";
import { senderFor, type Send } from "./transport";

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
  /** What the turns that were kept from an earlier try used. It was paid for then. */
  carried?: Totals[];
  /** The simulated user's calls. */
  userCharges?: Charge[];
  /** A local agent's files to keep, by path. */
  artifacts?: Map<string, Buffer>;
  /** Secrets that the result may quote. `withSecretsHidden` removes them before it is stored. */
  secrets?: Secret[];
  /** Set if the attempt failed midway for a reason that would fail the others too. */
  pauseReason?: string;
  /** Set if a model provider turned the first call down, so that nothing was paid for. It is the provider's reason. */
  refusal?: string;
}

/** Nothing was done or paid for, so the work can go back in the queue. */
export interface Returned {
  status: "returned";
  pauseReason?: string;
  /** It was sent and refused, like the other first calls. A store keeps that, so that they pause the work only once. */
  wasRefused?: true;
  /** A simulated user may have spoken already. */
  userCharges?: Charge[];
}

/** A call that was made, with what its span shows. */
export type Made = Completed &
  Pick<Reply, "toolReport"> & { span: Partial<Span>; requests: Span["request"][] };

/** Stands between a call and its connection, for a person who follows the answer as it comes. */
export type Watch = (call: PreparedCall, send: Send) => Send;

export type Watched = Urgency & { watch?: Watch };

type Try = { latencyMs: number; requests: Span["request"][] } & (
  { reply: Reply } | { problem: Problem; refused?: HttpReply }
);

export async function tryOnce(call: PreparedCall, watch?: Watch): Promise<Try> {
  const { endpoint, run } = call;
  const requests: Span["request"][] = [];
  const send = senderFor(endpoint);
  const signer = signerOf(endpoint);
  let latencyMs = 0;

  const timedSend: Send = async (request) => {
    const url = endpoint.urlSecrets?.length ? hideSecrets(request.url, endpoint) : request.url;
    requests.push({ method: request.method, url, body: shownBody(request.body) });
    const whole = hasMarks(request) ? await withBytes(request, endpoint) : request;
    // Waiting for a token is no part of the latency.
    if (signer?.token) await signer.token();
    const start = performance.now();
    let reply: HttpReply | undefined;
    try {
      return (reply = await send(whole));
    } finally {
      latencyMs += Math.round(performance.now() - start - (reply?.waitedMs ?? 0));
    }
  };

  try {
    return { reply: await run(watch?.(call, timedSend) ?? timedSend), latencyMs, requests };
  } catch (error) {
    if (error instanceof CallError)
      return { problem: error.problem, refused: error.reply, latencyMs, requests };
    throw error;
  }
}

/** Makes a call at its connection's pace, and retries only if the call was refused without an answer. */
export async function makeCall(call: PreparedCall, urgency: Watched): Promise<Made | Returned> {
  const throttle = throttleOf(call.endpoint.id);
  let notes: Span["notes"];
  const retries = new Retries(throttle);

  for (;;) {
    if (urgency.isUrgent && throttle.closedUntil - Date.now() > MAX_URGENT_WAIT_MS) {
      const seconds = Math.ceil((throttle.closedUntil - Date.now()) / 1000);
      return {
        status: "returned",
        pauseReason: `${call.endpoint.name} is limiting requests for another ${seconds} s.`,
      };
    }
    const leave = await takeTurn(call.endpoint, urgency, retries.goesAlone);
    if (!leave) return { status: "returned" };

    let outcome: Try;
    let waitMs: number | null = null;
    try {
      outcome = await tryOnce(call, urgency.watch);
      if ("reply" in outcome) throttle.noteAnswer();
      else if (outcome.problem.hasFallback) waitMs = 0;
      else if (outcome.problem.kind !== "fatal" && outcome.problem.kind !== "failure")
        waitMs = retries.waitAfter(outcome.problem);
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

    const { problem, refused } = outcome;
    const { message } = problem;
    if (problem.hasFallback) {
      (notes ??= []).push({
        code: "retried",
        text: `Turned away, then sent again in another form. ${message}`,
      });
      continue;
    }
    if (
      problem.kind === "failure" ||
      (problem.kind === "server_error" && (waitMs === null || call.hasEffects))
    )
      return {
        status: "completed",
        span: { notes, response: refused && responseOf(refused) },
        requests,
        latencyMs,
        ...failedBy(problem, call),
      };
    if (problem.kind === "fatal" || waitMs === null) return { status: "returned", pauseReason: message };
    if (waitMs > (urgency.isUrgent && problem.kind !== "rate_limit" ? MAX_URGENT_WAIT_MS : MAX_WAIT_MS)) {
      const asked = problem.retryAfterMs
        ? ` It asks to wait ${plural(Math.ceil(waitMs / 60_000), "minute")}.`
        : "";
      return { status: "returned", pauseReason: message + asked };
    }

    (notes ??= []).push({
      code: "retried",
      text: `Turned away, then sent again after ${waitMs} ms. ${message}`,
    });
    if (problem.kind !== "rate_limit")
      await sleep(waitMs, undefined, { signal: urgency.stop }).catch(() => {});
  }
}

type Failed = Pick<Completed, "answer" | "charges" | "refusal" | "pauseReason">;

function failedBy(problem: TurnedAway | Extract<Problem, { kind: "failure" }>, call: PreparedCall): Failed {
  const { endpoint, model } = call;
  const { message } = problem;
  const refusal = connectionKind(endpoint.kind).servesModels ? message : undefined;

  if (problem.kind === "failure") {
    return {
      answer: failure(problem.code, message),
      charges: problem.mayBeCharged ? [chargeFor(endpoint, model)] : [],
      refusal: problem.code === "request_rejected" ? refusal : undefined,
    };
  }
  if (problem.isTimeout) return { answer: failure("timeout", message), charges: [] };

  // An overload that outlasts every wait stops the rest too. This call fails, or it could stop each resume again.
  const effect = problem.isOverloaded && !problem.isFinal ? { pauseReason: message } : { refusal };
  return { answer: failure("provider_error", message), charges: [], ...effect };
}

/** Waits for the provider's throttle and then for the connection's own limits. Returns a function that frees the slot. */
async function takeTurn(
  { id, limiter }: Endpoint,
  urgency: Urgency,
  goesAlone: boolean,
): Promise<(() => void) | null> {
  const throttle = throttleOf(id);
  const { backlog = { calls: 0 } } = urgency;
  backlog.calls++;
  try {
    while (await throttle.enter(urgency, goesAlone)) {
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
  const added = [...(signerOf(endpoint) ? ["authorization"] : []), ...Object.keys(endpoint.headers ?? {})];
  return {
    ...caught.request,
    body: shownBody(caught.request.body),
    headers: {
      ...Object.fromEntries([...headers, ...added.map((name) => [name, HIDDEN])]),
      ...endpoint.plainHeaders,
    },
  };
}

import { connectionKind } from "@/lib/core/connection/schema";
import type { FailureCode } from "@/lib/core/experiment/attempts";
import { asText, tryParseJson } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";
import type { Endpoint, HttpReply } from "./endpoint";

export type Problem = { message: string } & (
  | /** Turned away before any work was done, and so safe to send again. */
    {
      kind: "rate_limit" | "server_error" | "unreachable";
      retryAfterMs?: number;
      isOverloaded?: true;
      isTimeout?: true;
    }
    /** Every other call would be refused too, until a person fixes the cause. */
  | { kind: "fatal" }
  /** This call alone failed. */
  | { kind: "failure"; code: FailureCode; mayBeCharged: boolean }
);

export class CallError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** How OpenAI, Anthropic and Google say that no short wait will help. Anthropic says it with a 400. */
const OUT_OF_QUOTA =
  /insufficient_quota|credit.balance|spending cap|prepayment credits|(spend|usage)_limit|specified (API|workspace) (API )?usage limits|"quotaId":\s*"\w*PerDay/i;

/** Google answers a wrong key with a 400. */
const BAD_KEY = /API_KEY_INVALID/;

/** Azure and OpenAI refuse a filtered prompt with a 400, and some gateways with a 403. */
const FILTERED =
  /content.filter|content_policy_violation|ResponsibleAIPolicyViolation|moderation|was flagged|for safety reasons/i;

/** A 400 about the account or the agent's settings, which every case would get. */
const FOR_EVERY_CALL =
  /FAILED_PRECONDITION|anthropic-workspace-id|unsupported_(parameter|value)|Function tools with reasoning/;

/** OpenAI answers with a 429 to a prompt that is larger than a whole minute's allowance. No wait helps. */
const NEVER_FITS = /Request too large for/;

/** The standard's timeout status, and Cloudflare's. */
const GATEWAY_TIMEOUTS = [504, 524];

export function problemOfReply(endpoint: Endpoint, reply: HttpReply): Problem {
  const { status, text } = reply;
  const said = (what: string) => `${endpoint.name} ${what} (HTTP ${status}${explanationIn(text)}).`;
  // An app's 400, 403 or 404 may be about this one input. A provider's is about the account or the model.
  const isProvider = connectionKind(endpoint.kind).servesModels;

  if (status === 402 || ((status === 429 || (isProvider && status === 400)) && OUT_OF_QUOTA.test(text))) {
    return { kind: "fatal", message: said("has no quota or credit left") };
  }
  if (status === 429 && !(isProvider && NEVER_FITS.test(text)))
    return { kind: "rate_limit", message: said("is limiting requests"), ...retryAfter(reply) };
  if (isProvider && status >= 500 && /overloaded/i.test(text))
    return { kind: "server_error", isOverloaded: true, message: said("is overloaded"), ...retryAfter(reply) };
  if (GATEWAY_TIMEOUTS.includes(status))
    return { kind: "server_error", isTimeout: true, message: said("timed out"), ...retryAfter(reply) };
  // OpenAI's and Anthropic's own clients send a request again after a 408 or a 409.
  if (status >= 500 || (isProvider && (status === 408 || status === 409)))
    return { kind: "server_error", message: said("had an error"), ...retryAfter(reply) };
  if (status < 400)
    return { kind: "fatal", message: said("redirects elsewhere, and redirects are not followed") };
  if (isProvider && (status === 400 || status === 403) && FILTERED.test(text)) {
    return {
      kind: "failure",
      code: "content_filtered",
      mayBeCharged: false,
      message: said("filtered the prompt"),
    };
  }
  if (status === 401 || (isProvider && (status === 403 || BAD_KEY.test(text)))) {
    return { kind: "fatal", message: said("refused the key") };
  }
  if (isProvider && status === 400 && FOR_EVERY_CALL.test(text))
    return { kind: "fatal", message: said("refuses these settings") };
  if (isProvider && status === 404) return { kind: "fatal", message: said("knows no such model or address") };
  return {
    kind: "failure",
    code: "request_rejected",
    mayBeCharged: false,
    message: said("rejected the request"),
  };
}

function explanationIn(text: string): string {
  const body = tryParseJson(clip(text, 20_000)) ?? null;
  const found = ["error.message", "error", "message", "detail"]
    .map((path) => valueAtPath(body, path))
    .find(Boolean);
  const isPage = text.trimStart().startsWith("<");
  const explanation = found ? asText(found) : isPage ? "" : text.trim();
  return explanation && `: ${clip(explanation, 500)}`;
}

function retryAfter({ headers, text }: HttpReply): { retryAfterMs?: number } {
  const header = String(headers["retry-after"]);
  const candidates = [
    Number(headers["retry-after-ms"]),
    Number(header) * 1000,
    Date.parse(header) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? {} : { retryAfterMs: Math.max(0, wait) };
}

/** Failures of name lookup, connecting and the TLS handshake, which all come before the request is sent. */
export function wasNeverSent(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(wasNeverSent);

  const { code = "", syscall } = error as NodeJS.ErrnoException;
  const isHandshake =
    /CERT|UNABLE_TO_VERIFY|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|UND_ERR_CONNECT_TIMEOUT/.test(code);
  return syscall === "connect" || syscall === "getaddrinfo" || isHandshake;
}

import { Agent, errors, request } from "undici";
import type { FailureCode } from "@/lib/core/attempts";
import { messageOf } from "@/lib/core/errors";
import type { Endpoint } from "./endpoint";
import { hideKey } from "./hide-key";
import { CallError, problemOfReply, wasNeverSent, type HttpReply } from "./problem";

const MAX_REPLY_MIB = 32;

// Each connection's own time limit covers the whole call, so undici's limits on its parts are off.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_REPLY_MIB * 2 ** 20 });

export interface HttpRequest {
  method: "GET" | "POST";
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** Gives a successful reply, or throws a `CallError`. */
export type Send = (request: HttpRequest) => Promise<HttpReply>;

/** Sends one request, follows no redirect, and gives whatever the server answered. */
export async function exchange(endpoint: Endpoint, { url, ...options }: HttpRequest): Promise<HttpReply> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), endpoint.timeoutSeconds * 1000);
  try {
    const { statusCode, headers, body } = await request(url, {
      ...options,
      dispatcher,
      signal: timeout.signal,
    });
    const text = await body.text();
    return { status: statusCode, headers, text: hideKey(text, endpoint, statusCode < 300) };
  } catch (error) {
    throw networkError(endpoint, error, timeout.signal.aborted);
  } finally {
    clearTimeout(timer);
  }
}

function networkError({ name, timeoutSeconds }: Endpoint, error: unknown, timedOut: boolean): CallError {
  const failure = (code: FailureCode, message: string) =>
    new CallError({ kind: "failure", code, message, mayBeCharged: true });

  if (timedOut) return failure("timeout", `${name} gave no answer within ${timeoutSeconds} s.`);
  if (error instanceof errors.ResponseExceededMaxSizeError) {
    return failure("reply_too_large", `${name} sent more than ${MAX_REPLY_MIB} MiB.`);
  }

  const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
  if (wasNeverSent(error)) {
    return new CallError({ kind: "unreachable", message: `${name} cannot be reached (${cause}).` });
  }
  return failure("connection_lost", `The connection to ${name} broke before it answered (${cause}).`);
}

export function senderFor(endpoint: Endpoint): Send {
  return async (httpRequest) => {
    const reply = await exchange(endpoint, httpRequest);
    if (reply.status >= 300) throw new CallError(problemOfReply(endpoint, reply));
    return reply;
  };
}

import type { Dispatcher } from "undici";
import type { FailureCode } from "@/lib/core/experiment/attempts";
import { sum } from "@/lib/core/stats/moments";
import { describeNetworkError } from "@/lib/core/web/network-error";
import { inTurn } from "../large-turns";
import { ForbiddenAddressError, isForbiddenThroughProxy } from "./address-guard";
import { decodeReply, decompress } from "./decode-reply";
import { dispatcherFor, proxyStatusOf } from "./dispatchers";
import type { Endpoint, HttpReply, HttpRequest } from "./endpoint";
import { proxyFor } from "./network-proxy";
import { CallError } from "./problem";

const MAX_REPLY_MIB = 32;

type Target = Pick<Endpoint, "name" | "timeoutSeconds"> & { maxReplyMib?: number };

const maxBytesOf = ({ maxReplyMib = MAX_REPLY_MIB }: Target) => maxReplyMib * 2 ** 20;

/** Every request that leaves Assay goes through here, and so through the network's proxy. It follows no redirect. */
export async function sendRequest(target: Target, request: HttpRequest): Promise<HttpReply> {
  const url = new URL(request.url);
  const proxy = proxyFor(url);
  if (proxy && (await isForbiddenThroughProxy(url.hostname))) throw forbidden(target);

  const { status, headers, chunks } = await dispatch(target, request, url, proxy);
  const cameAt = performance.now();
  const body = await inTurn("read", sum(chunks.map(({ length }) => length)), () =>
    Buffer.concat(chunks.splice(0)),
  );
  const bytes = await decompress(body, headers, maxBytesOf(target)).catch((error: NodeJS.ErrnoException) => {
    // A refusal is known by its status, and may be retried, even where its text cannot be read.
    if (status >= 300) return Buffer.alloc(0);
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(target);
    const reason = error.code ?? error.message;
    throw chargedFailure(
      "unreadable_reply",
      `${target.name} sent a compressed reply that cannot be expanded (${reason}).`,
    );
  });

  const { waitedMs, text, fault } = await inTurn("read", bytes.length, () => ({
    waitedMs: performance.now() - cameAt,
    ...decodeReply(bytes, headers),
  }));
  // Only an answer must decode exactly. A partly readable refusal still says why.
  if (fault && status < 300 && request.method === "POST")
    throw chargedFailure("unreadable_reply", `${target.name} sent ${fault}.`);
  return { status, headers, text, waitedMs, forwardedBy: url.protocol === "http:" ? proxy?.host : undefined };
}

type Received = Pick<HttpReply, "status" | "headers"> & { chunks: Buffer[] };

function dispatch(
  target: Target,
  { method, headers, body, signal, onData }: HttpRequest,
  { origin, pathname, search }: URL,
  proxy: URL | undefined,
): Promise<Received> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let room = maxBytesOf(target);
    let head: Omit<Received, "chunks"> | undefined;
    // undici starts a request just before it writes the first byte. Until then, nothing has been sent.
    let started: Dispatcher.DispatchController | undefined;
    let givenUp: Error | undefined;

    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
    function fail(error: Error) {
      end();
      if (error instanceof CallError) reject(error);
      else if (!started || (proxy && proxyStatusOf(error))) reject(notSent(target, error, proxy));
      else reject(cutShort(target, error, !!givenUp));
    }
    function giveUp(error: Error) {
      fail((givenUp = error));
      started?.abort(error);
    }
    const stop = () => giveUp(stopped(!!started));
    const timer = setTimeout(
      () => giveUp(new Error(`no connection was made within ${target.timeoutSeconds} s`)),
      target.timeoutSeconds * 1000,
    );
    if (signal?.aborted) return stop();
    signal?.addEventListener("abort", stop);

    const handler: Dispatcher.DispatchHandler = {
      onRequestStart: (controller) => (givenUp ? controller.abort(givenUp) : void (started = controller)),
      onResponseStart: (_, status, headers) => void (head = { status, headers }),
      onResponseData(controller, chunk) {
        room -= chunk.length;
        if (room < 0) return controller.abort(tooLarge(target));
        chunks.push(chunk);
        if (onData && head && head.status < 300) onData(chunk, head.headers);
      },
      onResponseEnd() {
        end();
        // A proxy's 407 comes as an error in place of the head, and its body still follows.
        if (head) resolve({ status: head.status, headers: head.headers, chunks });
      },
      onResponseError: (_, error) => fail(error),
    };
    try {
      dispatcherFor(proxy).dispatch({ method, headers, body, origin, path: pathname + search }, handler);
    } catch (error) {
      fail(error as Error);
    }
  });
}

export const chargedFailure = (code: FailureCode, message: string) =>
  new CallError({ kind: "failure", code, message, mayBeCharged: true });

const stopped = (wasSent: boolean) =>
  new CallError({
    kind: "failure",
    code: "connection_lost",
    message: "It was stopped.",
    mayBeCharged: wasSent,
  });

const tooLarge = ({ name, maxReplyMib = MAX_REPLY_MIB }: Target) =>
  chargedFailure("reply_too_large", `${name} sent more than ${maxReplyMib} MiB.`);

const forbidden = ({ name }: Target) =>
  new CallError({
    kind: "fatal",
    message: `${name} leads to a link-local or metadata address, which Assay never calls.`,
  });

function notSent(target: Target, error: Error, proxy: URL | undefined): CallError {
  if (error instanceof ForbiddenAddressError) return forbidden(target);
  const reason = describeNetworkError(error);
  if (!proxy)
    return new CallError({ kind: "unreachable", message: `${target.name} cannot be reached (${reason}).` });

  const said = (why: string) =>
    `${target.name} cannot be reached through the proxy ${proxy.host} (${why}). Nothing was sent.`;
  const status = proxyStatusOf(error);
  if (!status) return new CallError({ kind: "unreachable", message: said(reason) });
  if (status === 407) {
    const message = proxy.username
      ? said("HTTP 407: the proxy refused the user name and password")
      : `${said("HTTP 407: the proxy asks for a user name and password")} Give them as http://USER:PASSWORD@${proxy.host}.`;
    return new CallError({ kind: "fatal", message });
  }
  return new CallError({
    kind: status === 429 || status >= 500 ? "unreachable" : "fatal",
    message: `${said(`HTTP ${status}: the proxy opened no tunnel`)} A host that needs no proxy belongs in NO_PROXY.`,
  });
}

function cutShort({ name, timeoutSeconds }: Target, error: Error, timedOut: boolean): CallError {
  if (timedOut) return chargedFailure("timeout", `${name} gave no answer within ${timeoutSeconds} s.`);
  return chargedFailure(
    "connection_lost",
    `The connection to ${name} broke before its answer was complete (${describeNetworkError(error)}).`,
  );
}

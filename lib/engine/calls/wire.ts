import { Agent, errors, type Dispatcher } from "undici";
import type { FailureCode } from "@/lib/core/experiment/attempts";
import { describeNetworkError } from "@/lib/core/web/network-error";
import { ForbiddenAddressError, guardedConnect } from "./address-guard";
import { decodeReply, decompress } from "./decode-reply";
import type { Endpoint, HttpReply, HttpRequest } from "./endpoint";
import { CallError, wasNeverSent } from "./problem";

const MAX_REPLY_MIB = 32;

const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;

// Each connection's own time limit covers the whole call, so undici's limits on its parts are off.
const dispatcher = new Agent({
  connect: guardedConnect,
  headersTimeout: 0,
  bodyTimeout: 0,
  maxResponseSize: MAX_REPLY_BYTES,
});

type Target = Pick<Endpoint, "name" | "timeoutSeconds">;

/** Every request that leaves Assay for a connection goes through here. It follows no redirect. */
export async function sendRequest(target: Target, request: HttpRequest): Promise<HttpReply> {
  const { status, headers, body } = await dispatch(target, request);
  const bytes = await decompress(body, headers, MAX_REPLY_BYTES).catch((error: NodeJS.ErrnoException) => {
    // A refusal is known by its status, and may be retried, even where its text cannot be read.
    if (status >= 300) return Buffer.alloc(0);
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(target.name);
    const reason = error.code ?? error.message;
    throw failure(
      "unreadable_reply",
      `${target.name} sent a compressed reply that cannot be expanded (${reason}).`,
    );
  });

  const { text, fault } = decodeReply(bytes, headers);
  // Only an answer must decode exactly. A partly readable refusal still says why.
  if (fault && status < 300 && request.method === "POST")
    throw failure("unreadable_reply", `${target.name} sent ${fault}.`);
  return { status, headers, text };
}

type Head = Omit<HttpReply, "text">;

function dispatch(
  target: Target,
  { url, method, headers, body }: HttpRequest,
): Promise<Head & { body: Buffer }> {
  return new Promise((resolve, reject) => {
    const { origin, pathname, search } = new URL(url);
    const chunks: Buffer[] = [];
    let head: Head;
    let started: Dispatcher.DispatchController | undefined;
    let timeout: Error | undefined;

    function fail(error: Error) {
      clearTimeout(timer);
      reject(networkError(target, error, !!timeout));
    }
    const timer = setTimeout(() => {
      fail((timeout = new Error("The time is up.")));
      started?.abort(timeout);
    }, target.timeoutSeconds * 1000);

    dispatcher.dispatch(
      { method, headers, body, origin, path: pathname + search },
      {
        onRequestStart: (controller) => (timeout ? controller.abort(timeout) : void (started = controller)),
        onResponseStart: (_, status, headers) => void (head = { status, headers }),
        onResponseData: (_, chunk) => void chunks.push(chunk),
        onResponseEnd() {
          clearTimeout(timer);
          resolve({ status: head.status, headers: head.headers, body: Buffer.concat(chunks) });
        },
        onResponseError: (_, error) => fail(error),
      },
    );
  });
}

const failure = (code: FailureCode, message: string) =>
  new CallError({ kind: "failure", code, message, mayBeCharged: true });

const tooLarge = (name: string) => failure("reply_too_large", `${name} sent more than ${MAX_REPLY_MIB} MiB.`);

function networkError({ name, timeoutSeconds }: Target, error: unknown, timedOut: boolean): CallError {
  if (timedOut) return failure("timeout", `${name} gave no answer within ${timeoutSeconds} s.`);
  if (error instanceof ForbiddenAddressError)
    return new CallError({
      kind: "fatal",
      message: `${name} leads to a link-local or metadata address, which Assay never calls.`,
    });
  if (error instanceof errors.ResponseExceededMaxSizeError) return tooLarge(name);

  const reason = describeNetworkError(error);
  if (wasNeverSent(error))
    return new CallError({ kind: "unreachable", message: `${name} cannot be reached (${reason}).` });
  return failure(
    "connection_lost",
    `The connection to ${name} broke before its answer was complete (${reason}).`,
  );
}

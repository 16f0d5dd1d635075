import type { Dispatcher } from "undici";
import Agent from "undici/lib/dispatcher/agent.js";
import decompress from "undici/lib/interceptor/decompress.js";
import { messageOf } from "@/lib/core/errors";
import type { FailureCode } from "@/lib/core/experiment/attempts";
import { describeNetworkError } from "@/lib/core/web/network-error";
import { ForbiddenAddressError, guardedConnect } from "./address-guard";
import { decodeReply } from "./decode-reply";
import type { Endpoint } from "./endpoint";
import { CallError, wasNeverSent, type HttpReply } from "./problem";

const MAX_REPLY_MIB = 32;

const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;

/** undici announces this interceptor as experimental, which would be printed at the start of every command. */
function decompression(): Dispatcher.DispatcherComposeInterceptor {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const interceptor = decompress({ maxSize: MAX_REPLY_BYTES, skipErrorResponses: false });
  process.emitWarning = emitWarning;
  return interceptor;
}

// Each connection's own time limit covers the whole call, so undici's limits on its parts are off.
const dispatcher = new Agent({
  connect: guardedConnect,
  headersTimeout: 0,
  bodyTimeout: 0,
  maxResponseSize: MAX_REPLY_BYTES,
}).compose(decompression());

export interface HttpRequest {
  method: "GET" | "POST";
  url: string;
  headers: Record<string, string>;
  body?: string;
}

type Target = Pick<Endpoint, "name" | "timeoutSeconds">;

/** Every request that leaves Assay for a connection goes through here. It follows no redirect. */
export function sendRequest(target: Target, { url, ...options }: HttpRequest): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    const { origin, pathname, search } = new URL(url);
    const chunks: Buffer[] = [];
    let head: Omit<HttpReply, "text">;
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
      { ...options, origin, path: pathname + search },
      {
        onRequestStart: (controller) => (timeout ? controller.abort(timeout) : void (started = controller)),
        onResponseStart: (_, status, headers) => void (head = { status, headers }),
        onResponseData: (_, chunk) => void chunks.push(chunk),
        onResponseEnd() {
          clearTimeout(timer);
          const { text, fault } = decodeReply(Buffer.concat(chunks), head.headers);
          // Only an answer must be exact. What can be read of a refusal still says why.
          if (fault && head.status < 300 && options.method === "POST")
            reject(failure("unreadable_reply", `${target.name} sent ${fault}.`));
          else resolve({ ...head, text });
        },
        onResponseError: (_, error) => fail(error),
      },
    );
  });
}

const failure = (code: FailureCode, message: string) =>
  new CallError({ kind: "failure", code, message, mayBeCharged: true });

function networkError({ name, timeoutSeconds }: Target, error: unknown, timedOut: boolean): CallError {
  if (timedOut) return failure("timeout", `${name} gave no answer within ${timeoutSeconds} s.`);
  if (error instanceof ForbiddenAddressError)
    return new CallError({
      kind: "fatal",
      message: `${name} leads to a link-local or metadata address, which Assay never calls.`,
    });

  const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
  if (cause === "UND_ERR_RES_EXCEEDED_MAX_SIZE")
    return failure("reply_too_large", `${name} sent more than ${MAX_REPLY_MIB} MiB.`);
  if (/^(Z_|ERR__ERROR|ZSTD_)/.test(cause))
    return failure("unreadable_reply", `${name} sent a compressed reply that cannot be expanded (${cause}).`);

  const reason = describeNetworkError(error);
  if (wasNeverSent(error))
    return new CallError({ kind: "unreachable", message: `${name} cannot be reached (${reason}).` });
  return failure(
    "connection_lost",
    `The connection to ${name} broke before its answer was complete (${reason}).`,
  );
}

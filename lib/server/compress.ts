import type { RequestListener } from "node:http";
import { constants } from "node:zlib";
import compression from "compression";

type Middleware = (...args: [...Parameters<RequestListener>, next: () => void]) => void;

/** These can be gigabytes long. At the usual level, compressing one takes twice as long as making it. */
const EXPORT = /^\/api\/(download|v1\/evaluations)\/|^\/management\/[^?]*\/export(\?|$)/;

const chunkSize = 2 ** 20;

const usually = compression() as Middleware;

const quickly = compression({
  chunkSize,
  level: constants.Z_BEST_SPEED,
  brotli: { chunkSize, params: { [constants.BROTLI_PARAM_QUALITY]: 1 } },
}) as Middleware;

export function compressing(handle: RequestListener): RequestListener {
  return (request, response) =>
    (EXPORT.test(request.url ?? "") ? quickly : usually)(request, response, () => handle(request, response));
}

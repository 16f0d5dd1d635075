import type { IncomingMessage } from "node:http";
import { addAbortSignal, finished, PassThrough, type Transform } from "node:stream";
import { createGunzip, createInflate } from "node:zlib";
import { AppError, invalid, messageOf, unavailable } from "@/lib/core/errors";
import { formatBytes } from "@/lib/core/values/format";
import { own } from "@/lib/core/values/json";
import type { Share } from "./memory-budget";

/** Each piece that is unpacked takes a turn of the event loop, so the default of 16 KiB would be slow beside other work. */
const UNPACKING = { chunkSize: 2 ** 17 };

const UNPACKERS: Record<string, () => Transform> = {
  identity: () => new PassThrough(),
  gzip: () => createGunzip(UNPACKING),
  deflate: () => createInflate(UNPACKING),
};

/** Counted for each request, so that many small ones are bounded too. It is about what unpacking takes. */
const REQUEST_BYTES = 2 ** 18;

/** Counted for each piece, since a sender may trickle its body a byte at a time. */
const PIECE_BYTES = 256;

/** The unpacked body, which is counted against the share as it arrives. */
export async function readBody(request: IncomingMessage, mostBytes: number, share: Share): Promise<Buffer> {
  const coding = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  const unpacker = own(UNPACKERS, coding);
  if (!unpacker)
    throw new AppError("unsupported_media_type", "Send the body as it is, or with gzip or deflate.");
  const tooLarge = () =>
    new AppError("too_large", `The body is larger than ${formatBytes(mostBytes)} when unpacked.`);
  if (Number(request.headers["content-length"]) > mostBytes) throw tooLarge();
  share.add(REQUEST_BYTES);

  // A pipeline would close the connection at a refusal, before the sender could read why.
  const body = addAbortSignal(share.signal, request.pipe(unpacker()));
  finished(request, (error) => error && body.destroy(unavailable("The body was cut off.")));

  const pieces: Buffer[] = [];
  let length = 0;
  try {
    for await (const piece of body as AsyncIterable<Buffer>) {
      if ((length += piece.length) > mostBytes) throw tooLarge();
      share.add(piece.length + PIECE_BYTES);
      pieces.push(piece);
    }
  } catch (error) {
    share.signal.throwIfAborted();
    throw error instanceof AppError
      ? error
      : invalid(`The body is not valid ${coding}: ${messageOf(error)}.`);
  }
  share.keep();
  return Buffer.concat(pieces, length);
}

import { Readable } from "node:stream";
import { AppError, httpStatus, invalid, type Result } from "@/lib/core/errors";
import type { Download } from "@/lib/files/write-table";

export function reply(result: Result<unknown>): Response {
  return Response.json(result, {
    status: result.ok ? 200 : httpStatus(result.error.code),
    headers: { "cache-control": "no-store" },
  });
}

/** The request's body, which fails to be read as soon as it passes the limit. */
export function limitedBody(request: Request, maxBytes: number, tooLarge: string): Response {
  if (Number(request.headers.get("content-length")) > maxBytes) throw invalid(tooLarge);

  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > maxBytes) controller.error(invalid(tooLarge));
      else controller.enqueue(chunk);
    },
  });
  return new Response(request.body?.pipeThrough(counter), {
    headers: { "content-type": request.headers.get("content-type") ?? "" },
  });
}

export function streamOf(chunks: Download["chunks"]): ReadableStream {
  return Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream;
}

/** The file name is sent twice: in ASCII for old clients, and in full for the rest. */
export function download({ fileName, contentType, chunks }: Download): Response {
  const name = fileName.replace(/[\\/:*?"<>|]/g, "-");
  const encoded = encodeURIComponent(name).replace(
    /['()]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return new Response(streamOf(chunks), {
    headers: {
      "content-type": contentType,
      "content-disposition": `attachment; filename="${name.replace(/[^\w .-]/g, "_")}"; filename*=UTF-8''${encoded}`,
      "cache-control": "no-store",
    },
  });
}

/** An unreadable or abandoned body is the client's error, not the server's. */
export function malformed(error: unknown): never {
  throw error instanceof AppError ? error : invalid("The request's body cannot be read.");
}

/** Its type was told by its content, and none of those types can run a script here. */
export function attachmentReply({ mediaType, bytes }: { mediaType: string; bytes: Uint8Array<ArrayBuffer> }) {
  return new Response(bytes, {
    headers: { "content-type": mediaType, "cache-control": "private, max-age=600" },
  });
}

/** For lines of JSON that are sent as they come. Compression and nginx would each hold them back. */
export const LIVE_LINES_HEADERS = {
  "content-type": "application/x-ndjson",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

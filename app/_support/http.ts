import { httpStatus, invalid, type Result } from "@/lib/core/errors";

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

export function malformed(error: unknown): never {
  throw error instanceof TypeError || error instanceof SyntaxError
    ? invalid("The request's body cannot be read.")
    : error;
}

import { PassThrough, Readable } from "node:stream";
import type { Result } from "@/lib/core/errors";
import { PROGRESS_TYPE, type Progress } from "@/lib/core/web/progress";
import { LIVE_LINES_HEADERS, reply } from "./http";

const EVERY_MS = 250;

/** The reply is plain JSON, unless the client takes progress and the work reports some before it ends. */
export function replyWithProgress(
  request: Request,
  work: (onProgress?: (progress: Progress) => void) => Promise<Result<unknown>>,
): Promise<Response> {
  if (request.headers.get("accept") !== PROGRESS_TYPE) return work().then(reply);

  return new Promise((resolve, reject) => {
    let lines: PassThrough | undefined;
    let reportedAt = -Infinity;

    function report(progress: Progress) {
      if (performance.now() - reportedAt < EVERY_MS) return;
      reportedAt = performance.now();
      if (!lines) {
        lines = new PassThrough();
        resolve(new Response(Readable.toWeb(lines) as ReadableStream, { headers: LIVE_LINES_HEADERS }));
      }
      // The work goes on if the client has left.
      if (lines.writable) lines.write(`${JSON.stringify(progress)}\n`);
    }

    work(report).then(
      (result) => (lines ? lines.end(JSON.stringify(result)) : resolve(reply(result))),
      reject,
    );
  });
}

import { limitedBody, LIVE_LINES_HEADERS, malformed, reply } from "@/app/_support/http";
import { TEAM_HEADER } from "@/lib/core/people/viewer";
import { sessionActor } from "@/lib/services/people/session";
import { runPlayground } from "@/lib/services/playground/run-playground";
import { toResult } from "@/lib/services/to-result";

const MAX_BODY_BYTES = 32 * 2 ** 20;

/** Proxies close a reply that stays silent, as it does while a model reasons. */
const HEARTBEAT_MS = 15_000;

/** One reply carries a whole run, a line for each event, since a browser opens only six connections to a host. */
function eventStream(run: Awaited<ReturnType<typeof runPlayground>>, closed: AbortSignal): ReadableStream {
  const cancelled = new AbortController();
  const stop = AbortSignal.any([closed, cancelled.signal]);

  return new ReadableStream({
    start(controller) {
      const write = (line: string) => stop.aborted || controller.enqueue(Buffer.from(`${line}\n`));
      const heartbeat = setInterval(write, HEARTBEAT_MS, "");
      write("");
      void run(stop, (event) => write(JSON.stringify(event))).finally(() => {
        clearInterval(heartbeat);
        if (!cancelled.signal.aborted) controller.close();
      });
    },
    cancel: () => cancelled.abort(),
  });
}

export async function POST(request: Request) {
  const result = await toResult(async () => {
    const actor = await sessionActor(request.headers.get(TEAM_HEADER) ?? "");
    const body = limitedBody(request, MAX_BODY_BYTES, "This is too much to run at once. Remove some rows.");
    return runPlayground(actor, await body.json().catch(malformed));
  });
  if (!result.ok) return reply(result);

  return new Response(eventStream(result.data, request.signal), { headers: LIVE_LINES_HEADERS });
}

import type { Tracer } from "@/lib/core/trace/spans";
import type { Answer } from "@/lib/engine/calls/answer";
import { joinSpans, newTraceContext } from "@/lib/engine/own-spans";
import type { Receiver } from "./receiver";

/** Gives a function that starts a run's receiver at an address, or finds the one that is there. */
export function receiversUntil(ended: AbortSignal | undefined) {
  const started = new Map<number, Promise<Receiver>>();
  return (address = { host: "127.0.0.1", port: 0 }): Promise<Receiver> => {
    const receiver =
      started.get(address.port) ??
      import("./receiver").then(({ startReceiver }) => startReceiver(address, ended));
    started.set(address.port, receiver);
    return receiver;
  };
}

const NO_SPANS =
  "The program sent no span. It must use an OTLP exporter over HTTP, and flush it before it ends.";

/** Runs a program with the variables that point its OTLP exporter at this attempt. */
export async function runWithSpans(
  { url, inbox }: Receiver,
  tracer: Tracer,
  run: (variables: Record<string, string>) => Promise<Answer>,
): Promise<Answer> {
  const { traceId, traceparent } = newTraceContext();
  const since = tracer.spans.length;
  const awaited = await inbox(traceId);
  const answer = await run({
    TRACEPARENT: traceparent,
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/${traceId}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
  }).finally(awaited.close);
  const records = await awaited.read();
  return joinSpans(tracer, since, answer, records, records.spans.length === 0 ? NO_SPANS : undefined);
}

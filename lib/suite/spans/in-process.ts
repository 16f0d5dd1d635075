import { createRequire } from "node:module";
import path from "node:path";
import type * as Api from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, type ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { invalid } from "@/lib/core/errors";
import type { Attributes, ReceivedSpan } from "@/lib/core/production/received";
import type { Tracer } from "@/lib/core/trace/spans";
import type { Answer } from "@/lib/engine/calls/answer";
import { joinSpans } from "@/lib/engine/own-spans";
import { attemptSpanProcessor, endedSpans } from "./processor";

const NO_SPANS =
  "The function made no span. If your code sets up its own tracer provider, add Assay's spanProcessor to it.";

/** A tracer that the user's code has made already is bound to their copy of the package. */
function apiOf(file: string): typeof Api {
  try {
    return createRequire(path.resolve(file))("@opentelemetry/api");
  } catch {
    throw invalid("It needs the package @opentelemetry/api in your project.", "spans");
  }
}

const inMs = ([seconds, nanoseconds]: Api.HrTime) => seconds * 1000 + nanoseconds / 1e6;

const plain = (attributes: Api.Attributes = {}): Attributes => JSON.parse(JSON.stringify(attributes));

/** Version 1 of the SDK has other names for a span's parent and scope. */
type SdkSpan = ReadableSpan & { parentSpanId?: string; instrumentationLibrary?: { name: string } };

function received(span: SdkSpan): ReceivedSpan {
  const { traceId, spanId } = span.spanContext();
  const { name, status } = span;
  return {
    traceId,
    spanId,
    name,
    startMs: inMs(span.startTime),
    endMs: inMs(span.endTime),
    parentId: span.parentSpanContext?.spanId ?? span.parentSpanId ?? null,
    attributes: plain(span.attributes),
    resource: {},
    scope: (span.instrumentationScope ?? span.instrumentationLibrary).name,
    events: span.events.map(({ name, time, attributes }) => ({
      name,
      timeMs: inMs(time),
      attributes: plain(attributes),
    })),
    status: { code: (["unset", "ok", "error"] as const)[status.code], message: status.message ?? "" },
    droppedAttributes: span.droppedAttributesCount,
  };
}

/** Sets up tracing unless the code beside `file` has. It gives a function that traces one call of an agent. */
export function spansInProcess(file: string) {
  const { trace, context } = apiOf(file);
  if (trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [attemptSpanProcessor] })))
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

  return async (tracer: Tracer, ask: () => Promise<Answer>): Promise<Answer> => {
    const since = tracer.spans.length;
    const ended = [] as SdkSpan[];
    const answer = await endedSpans.run(ended, ask);
    const records = { spans: ended.map(received), logs: [] };
    return joinSpans(tracer, since, answer, records, ended.length === 0 ? NO_SPANS : undefined);
  };
}

// Adds the OpenTelemetry spans that an agent makes of its own work to its attempt's trace.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ATTEMPT_TRACE, type Records } from "@/lib/core/production/received";
import type { Span, Tracer } from "@/lib/core/trace/spans";
import { spansOf } from "@/lib/core/trace/unpack";
import type { Answer, PreparedCall } from "./calls/answer";
import type { SpanInbox } from "./calls/endpoint";
import type { Sequence } from "./calls/sequence";

/** The SDKs send their spans every five seconds, unless they are told otherwise. */
const WAIT_SECONDS = 10;

const POLL_MS = 100;

export function newTraceContext() {
  const traceId = ATTEMPT_TRACE + randomBytes(10).toString("hex");
  const spanId = randomBytes(8).toString("hex");
  return { traceId, spanId, traceparent: `00-${traceId}-${spanId}-01` };
}

/**
 * Adds the spans under the open one, and gives the answer with their retrieved documents, unless it has its own.
 * `since` is how many spans the trace had before the agent was asked. `lack` says why the records are not whole.
 */
export async function joinSpans(
  tracer: Tracer,
  since: number,
  answer: Answer,
  { spans, logs }: Records,
  lack?: string,
): Promise<Answer> {
  const { open } = tracer;
  const reportsTools = tracer.spans.slice(since).some(({ kind }) => kind === "tool");
  const { assembleTrace } = await import("@/lib/core/production/assemble");
  const { trace, context } = assembleTrace(spans, logs, () => null);

  const copies = new Map<string | null, Span>();
  const sent = spans.length > 0 ? spansOf(trace) : [];
  for (const { code, truncated, resource, tools, ...span } of sent) {
    // A call that the agent has also reported in its reply was made once.
    const kind = reportsTools && span.kind === "tool" ? "other" : span.kind;
    if (span.id !== "root") copies.set(span.id, { ...span, kind });
  }
  // A clock that is behind can put a span before its parent.
  const parents = [...copies.values()].map((span) => [span, copies.get(span.parentId)] as const);
  for (const [span] of parents) tracer.add(span);
  for (const [span, parent = open] of parents) span.parentId = parent.id;

  if (lack) open.notes = [...(open.notes ?? []), { code: "dropped", text: lack }];
  if (!reportsTools) {
    const hasCalls = sent.some(({ kind }) => kind === "tool");
    open.tools = lack || sent[0]?.tools === "unknown" ? "unknown" : hasCalls ? undefined : "unused";
  }
  return "failure" in answer || lack ? answer : { ...answer, context: answer.context ?? context };
}

/** Calls an app with a `traceparent` header, and waits for the span that has it as its parent, which ends last. */
export async function callWithSpans(
  call: PreparedCall,
  inbox: SpanInbox,
  sequence: Sequence,
): Promise<Answer> {
  const { traceId, spanId, traceparent } = newTraceContext();
  const { tracer } = sequence;
  const since = tracer.spans.length;
  const awaited = await inbox(traceId);
  try {
    const answer = await sequence.call({
      ...call,
      run: (send) =>
        call.run((request) => send({ ...request, headers: { ...request.headers, traceparent } })),
    });
    const deadline = "failure" in answer ? 0 : Date.now() + WAIT_SECONDS * 1000;
    for (;;) {
      // The answer is paid for, so a fault in reading its spans must not lose it.
      const records = await awaited.read().catch((): Records => ({ spans: [], logs: [] }));
      const isWhole = records.spans.some(({ parentId }) => parentId === spanId);
      const lack = `The app's outermost span for the trace ${traceId} had not come after ${WAIT_SECONDS} s.`;
      if (isWhole || Date.now() > deadline)
        return await joinSpans(tracer, since, answer, records, isWhole || !deadline ? undefined : lack);
      await sleep(POLL_MS);
    }
  } finally {
    await awaited.close().catch(() => {});
  }
}

// OTLP's spans and log records as plain values, whichever encoding or file they came from.

/** Bytes are in base64. An integer that a JavaScript number would round, NaN and the infinities are text. */
export type AttributeValue =
  null | boolean | number | string | AttributeValue[] | { [key: string]: AttributeValue };

export type Attributes = Record<string, AttributeValue>;

export interface ReceivedEvent {
  name: string;
  timeMs: number;
  attributes: Attributes;
}

/** Ids are lower-case hex. Times are milliseconds since 1970 and keep their fractions, which order the spans. */
export interface ReceivedSpan {
  traceId: string;
  spanId: string;
  parentId: string | null;
  name: string;
  startMs: number;
  /** Null where the span's length is not known, as in a file of chat logs. */
  endMs: number | null;
  attributes: Attributes;
  resource: Attributes;
  /** The name of the instrumentation that wrote it, or "". */
  scope: string;
  events: ReceivedEvent[];
  status: { code: "unset" | "ok" | "error"; message: string };
  /** How many attributes the sender says that it dropped. */
  droppedAttributes: number;
}

export interface ReceivedLog {
  /** OTLP gives a log record no id. `identifyLogs` makes one, which a repeat of the record shares. */
  id: string;
  /** Its place among the records of its request. Some SDKs give all the messages of a call the same time. */
  position: number;
  traceId: string;
  spanId: string;
  /** The record's time or, if it has none, the time at which it was observed. */
  timeMs: number;
  /** The record's own field, or "". Older SDKs use the attribute `event.name` instead. */
  eventName: string;
  body: AttributeValue;
  attributes: Attributes;
}

export interface Records {
  spans: ReceivedSpan[];
  logs: ReceivedLog[];
}

/** How the trace ids begin that Assay gives an agent under test. Their spans are no production traffic. */
export const ATTEMPT_TRACE = "a55a7e57ed00";

/** A 64-bit hash in hex. It tells records of one trace apart, and is no defence against forgery. */
function hashOf(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul(b ^ unit ^ (b >>> 15), 0x85ebca6b);
  }
  return [a, b].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Takes the records of one request, in its order. Equal ones, such as a user's second "yes", get different ids. */
export function identifyLogs(logs: Omit<ReceivedLog, "id">[]): ReceivedLog[] {
  const seen = new Map<string, number>();
  return logs.map((log) => {
    const { traceId, spanId, timeMs, eventName, body, attributes } = log;
    const content = hashOf(JSON.stringify([traceId, spanId, timeMs, eventName, body, attributes]));
    const occurrence = seen.get(content) ?? 0;
    seen.set(content, occurrence + 1);
    return { ...log, id: hashOf(`${content} ${occurrence}`) };
  });
}

export const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** One span's log records, each once, in the order in which they were written. */
export function inWrittenOrder<Log extends Pick<ReceivedLog, "id" | "timeMs" | "position">>(
  logs: Log[],
): Log[] {
  const sorted = logs.toSorted((a, b) => a.position - b.position || byText(a.id, b.id));
  const unique = [...new Map(sorted.map((log) => [log.id, log])).values()];

  // Where two requests share a span's records, those that open a request follow those that closed the other.
  let opening = 0;
  while (unique[opening]?.position === opening) opening++;
  return [...unique.slice(opening), ...unique.slice(0, opening)].sort((a, b) => a.timeMs - b.timeMs);
}

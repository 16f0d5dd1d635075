// Makes decoded OTLP messages plain. JSON may hold any type in any field, so a value of the wrong type counts as unset.
import { invalid } from "@/lib/core/errors";
import type { Attributes, AttributeValue, ReceivedLog, ReceivedSpan } from "@/lib/core/production/received";

type Message = Record<string, unknown>;

/** Writing JSON takes stack for each level of nesting. */
const DEEPEST = 32;

const NOTHING: Message = {};

const asMessage = (value: unknown) =>
  typeof value === "object" && value !== null ? (value as Message) : NOTHING;

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const textOf = (value: unknown) => (typeof value === "string" ? value : "");

/** JSON writes a 64-bit integer as a number or as text, and protobufjs gives its two halves. */
function numberOf(value: unknown): number {
  if (typeof value === "number" || typeof value === "string") return Number(value);
  const { low, high, unsigned } = asMessage(value);
  if (typeof low !== "number" || typeof high !== "number") return NaN;
  return (unsigned ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
}

/** Undefined if it is unset, or no time that 64 bits of nanoseconds can hold. */
function timeOf(nanoseconds: unknown): number | undefined {
  const time = numberOf(nanoseconds);
  // Whole microseconds, so that both encodings give the same number.
  return time > 0 && time <= 2 ** 64 ? Math.round(time / 1000) / 1000 : undefined;
}

function idOf(value: unknown, digits: number): string | undefined {
  const hex = Buffer.isBuffer(value) ? value.toString("hex") : textOf(value).toLowerCase();
  return hex.length === digits && /^0*[1-9a-f][0-9a-f]*$/.test(hex) ? hex : undefined;
}

function valueOf(given: unknown, depth: number): AttributeValue {
  const any = asMessage(given);
  // A decoded protobuf message inherits a default for each field that was not sent.
  for (const kind of Object.keys(any)) {
    const value = any[kind];
    if (value === null) continue;
    if (kind === "stringValue") return textOf(value);
    if (kind === "boolValue") return value === true;
    if (kind === "bytesValue") return Buffer.isBuffer(value) ? value.toString("base64") : textOf(value);
    if (kind === "intValue" || kind === "doubleValue") {
      const number = numberOf(value);
      if (kind === "intValue" ? Number.isSafeInteger(number) : Number.isFinite(number)) return number;
      return kind === "intValue" && Number.isFinite(number) ? String(value) : String(number);
    }
    if (kind === "arrayValue" || kind === "kvlistValue") {
      if (depth >= DEEPEST) return "(Nested too deeply to keep.)";
      const { values } = asMessage(value);
      return kind === "arrayValue"
        ? asList(values).map((item) => valueOf(item, depth + 1))
        : attributesOf(values, depth + 1);
    }
  }
  return null;
}

function attributesOf(pairs: unknown, depth = 0): Attributes {
  const entries: [string, AttributeValue][] = [];
  for (const pair of asList(pairs)) {
    const { key, value } = asMessage(pair);
    if (typeof key === "string") entries.push([key, valueOf(value, depth)]);
  }
  // Assigning the keys one by one would give a slower kind of object, and take `__proto__` for its prototype.
  return Object.fromEntries(entries);
}

export const plainResource = (resource: unknown) => attributesOf(asMessage(resource).attributes);

export const plainScope = (scope: unknown) => textOf(asMessage(scope).name);

function idsOf(record: Message) {
  const traceId = idOf(record.traceId, 32);
  const spanId = idOf(record.spanId, 16);
  if (traceId && spanId) return { traceId, spanId };
  throw invalid("It needs a trace id of 32 hex digits and a span id of 16, neither all zeros.");
}

const STATUS_CODES = ["unset", "ok", "error"] as const;

/** A span with no valid start is placed at its end, or else at its arrival, and its length is unknown. */
export function plainSpan(given: unknown, resource: Attributes, scope: string): ReceivedSpan {
  const span = asMessage(given);
  const { traceId, spanId } = idsOf(span);
  const start = timeOf(span.startTimeUnixNano);
  const end = timeOf(span.endTimeUnixNano);
  const startMs = start ?? end ?? Date.now();
  const { code, message } = asMessage(span.status);

  return {
    traceId,
    spanId,
    parentId: idOf(span.parentSpanId, 16) ?? null,
    name: textOf(span.name),
    startMs,
    endMs: start !== undefined && end !== undefined && end >= start ? end : null,
    attributes: attributesOf(span.attributes),
    resource,
    scope,
    events: asList(span.events)
      .map(asMessage)
      .map(({ name, timeUnixNano, attributes }) => ({
        name: textOf(name),
        timeMs: timeOf(timeUnixNano) ?? startMs,
        attributes: attributesOf(attributes),
      })),
    status: {
      // The specification asks for a number, but protobuf's own JSON writers give the name.
      code: code === "STATUS_CODE_ERROR" ? "error" : (STATUS_CODES[numberOf(code)] ?? "unset"),
      message: textOf(message),
    },
    droppedAttributes: Math.min(
      Math.max(0, Math.round(numberOf(span.droppedAttributesCount)) || 0),
      2 ** 31 - 1,
    ),
  };
}

export function plainLog(given: unknown): Omit<ReceivedLog, "id" | "position"> {
  const log = asMessage(given);
  const eventName = textOf(log.eventName);
  const attributes = attributesOf(log.attributes);
  if (!(eventName || textOf(attributes["event.name"])).startsWith("gen_ai."))
    throw invalid("Assay keeps only log records that are gen_ai events.");

  const timeMs = timeOf(log.timeUnixNano) ?? timeOf(log.observedTimeUnixNano) ?? 0;
  return { ...idsOf(log), timeMs, eventName, body: valueOf(log.body, 0), attributes };
}

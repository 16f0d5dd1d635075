// A received span as the trace view and evaluators read it.
import { newSpan, type Attribute, type Span } from "../trace/spans";
import { plural } from "../values/text";
import { unlessEmpty } from "./dialects/dialect";
import { OWN_ATTRIBUTES } from "./own-attributes";
import { errorOf, eventOf, exceptionsOf, type ParsedSpan } from "./read-span";
import { byText, type Attributes, type ReceivedLog, type ReceivedSpan } from "./received";
import { labelOf, textOf } from "./values";

export interface ReadSpan {
  received: ReceivedSpan;
  /** In order. */
  logs: ReceivedLog[];
  reading: ParsedSpan;
}

const listed = (attributes: Attributes): Attribute[] =>
  Object.entries(attributes).map(([name, value]) => ({
    name,
    value: value === null ? "null" : textOf(value),
  }));

function resourceOf({ resource }: ReceivedSpan): Attribute[] {
  return listed(resource).sort((a, b) => byText(a.name, b.name));
}

function eventsOf({ received, logs }: ReadSpan): NonNullable<Span["events"]> {
  return [
    ...received.events.map(({ name, timeMs, attributes }) => ({
      name,
      timeMs,
      attributes: listed(attributes),
    })),
    ...logs.map((log) => ({
      name: eventOf(log).name || "Log record",
      timeMs: log.timeMs,
      attributes: [...listed(log.body === null ? {} : { body: log.body }), ...listed(log.attributes)],
    })),
  ];
}

function notesOf(received: ReceivedSpan, error: string | undefined): NonNullable<Span["notes"]> {
  const { droppedAttributes } = received;
  const dropped = `The sender dropped ${plural(droppedAttributes, "attribute")} of this span, so its messages or tokens may be missing. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the app to keep them.`;
  const exceptions = exceptionsOf(received).filter((text) => !error || !text.endsWith(error));
  return [
    ...(droppedAttributes > 0 ? [{ code: "dropped" as const, text: dropped }] : []),
    ...exceptions.map((text) => ({ code: "exception" as const, text })),
  ];
}

/** It has no usage yet, since that depends on the rest of the trace. */
export function traceSpanOf(read: ReadSpan, parent: ReceivedSpan | undefined): Span {
  const { received, reading } = read;
  const { spanId: id, startMs, endMs, attributes, scope } = received;
  const { kind, input, output, toolName, found } = reading;
  const error = errorOf(received, found);
  const finishReason = labelOf(found.finishReason);
  const resource = resourceOf(received);
  const code = attributes[OWN_ATTRIBUTES.code];

  return newSpan(kind, toolName ?? received.name, {
    id,
    parentId: parent?.spanId ?? null,
    input,
    output,
    error,
    finishReason,
    ...(endMs !== null && { startMs, endMs }),
    code: code === "turn" || code === "message" ? code : undefined,
    model: labelOf(found.model ?? found.requestModel),
    status: error === undefined ? undefined : "failed",
    truncated: /^(length|max_(output_)?tokens)$/i.test(finishReason ?? "") || undefined,
    notes: unlessEmpty(notesOf(received, error)),
    attributes: unlessEmpty([...listed(attributes), ...listed(scope ? { "otel.scope.name": scope } : {})]),
    resource:
      parent && JSON.stringify(resourceOf(parent)) === JSON.stringify(resource)
        ? undefined
        : unlessEmpty(resource),
    events: unlessEmpty(eventsOf(read)),
  });
}

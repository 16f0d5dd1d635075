import type { Span } from "../../trace/spans";
import type { Json } from "../../values/json";
import type { Attributes } from "../received";

/** A span's event, or a log record that belongs to the span. */
export interface SpanEvent {
  name: string;
  attributes: Attributes;
  body?: Json;
}

/** Counts as they were sent. `input` includes what was read from the cache or written to it, and `output` the reasoning. */
export type Counts = Partial<Record<"input" | "output" | "cached" | "cacheWrite" | "reasoning", Json>>;

/**
 * What one dialect finds on a span. Values are as they were sent, and `readSpan` checks them. Where several
 * dialects give a field, the first in the table has it.
 */
export interface Found {
  kind?: Span["kind"] | "embedding";
  /** Messages, a provider's request, a tool's arguments or a query: JSON text or a structured value. */
  input?: Json;
  /** Set if `input` is put together from many attributes, so that dropping some may have cut its end off. */
  isInputFlattened?: boolean;
  /** Instructions that stand apart from the messages. */
  system?: Json;
  /** Messages, a provider's response, a tool's result or documents. */
  output?: Json;
  toolName?: Json;
  toolCallId?: Json;
  /** Set if the model was offered tools. */
  hasTools?: boolean;
  model?: Json;
  requestModel?: Json;
  responseId?: Json;
  finishReason?: Json;
  counts?: Counts;
  error?: Json;
  sessionId?: Json;
  userId?: Json;
  version?: Json;
  environment?: Json;
}

/** Gives nothing for a span that is not in the dialect. It runs for every span, so it should find that out quickly. */
export type Dialect = (attributes: Attributes, events: SpanEvent[]) => Found | undefined;

/** Undefined unless there is a count of input or of output, so that another dialect may give them. */
export const countsIfAny = (counts: Counts) =>
  (counts.input ?? counts.output ?? null) === null ? undefined : counts;

/** Undefined for an empty list, so that another dialect may give it. */
export const unlessEmpty = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);

export function hasPrefix(attributes: Attributes, ...prefixes: string[]): boolean {
  for (const key in attributes) for (const prefix of prefixes) if (key.startsWith(prefix)) return true;
  return false;
}

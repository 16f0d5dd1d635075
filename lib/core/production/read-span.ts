// One span in Assay's terms, whatever its dialect.
import type { Part } from "../trace/schema";
import { said, type Span, type TraceMessage } from "../trace/spans";
import type { Json } from "../values/json";
import type { Counts, Found, SpanEvent } from "./dialects/dialect";
import { findInDialects } from "./dialects/dialects";
import { nameResults, requestMessages, responseMessages, systemMessages } from "./messages";
import {
  answerMessages,
  areDocuments,
  documentsIn,
  questionMessages,
  toolResultText,
  withoutCallWrapper,
} from "./payloads";
import type { ReceivedLog, ReceivedSpan } from "./received";
import { countOf, labelOf, listIn, objectOf, structured, textOf } from "./values";

/** Null is unknown. The input includes what was cached, and the output the reasoning. */
export interface TokenUsage {
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
}

export interface Content {
  kind: Span["kind"];
  input: TraceMessage[];
  output: TraceMessage[];
  /** What a function took or returned, where that holds no question or answer. Its message then shows it as JSON. */
  inputData?: Json;
  outputData?: Json;
  documents?: Json[];
  toolName?: string;
  hasTools?: boolean;
}

export interface ParsedSpan extends Content {
  found: Found;
  usage?: TokenUsage;
}

function usageOf(counts: Counts | undefined, isEmbedding: boolean): TokenUsage | undefined {
  if (!counts) return undefined;
  const input = countOf(counts.input);
  const output = countOf(counts.output);
  // Every call has some tokens, so zeros mean that the sender did not have the counts.
  if (!input && !output) return undefined;

  const [cachedTokens, cacheWriteTokens, reasoningTokens] = [
    counts.cached,
    counts.cacheWrite,
    counts.reasoning,
  ].map(countOf);
  // A part that is larger than its whole was left out of it, as Anthropic does with its cache and Google with reasoning.
  const including = (whole: number | undefined, part: number) =>
    whole === undefined ? null : part > whole ? whole + part : whole;
  return {
    inputTokens: including(input, (cachedTokens ?? 0) + (cacheWriteTokens ?? 0)),
    outputTokens: isEmbedding ? 0 : including(output, reasoningTokens ?? 0),
    cachedTokens,
    cacheWriteTokens,
    reasoningTokens,
  };
}

const plain = (role: TraceMessage["role"], value: Json | undefined) =>
  value === undefined || value === "" ? [] : said(role, textOf(value));

function withSystem({ system }: Found, messages: TraceMessage[]): TraceMessage[] {
  const isApart = system !== undefined && !messages.some(({ role }) => role === "system");
  return nameResults(isApart ? [...systemMessages(structured(system)), ...messages] : messages);
}

function modelContent(found: Found): Content {
  const request = structured(found.input);
  const response = structured(found.output);
  return {
    kind: "model",
    input: withSystem(found, requestMessages(request) ?? plain("user", request)),
    output:
      responseMessages(response) ??
      plain("assistant", typeof response === "string" ? response : found.output),
    hasTools: found.hasTools ?? listIn(objectOf(request).tools).length > 0,
  };
}

function toolContent(found: Found, spanName: string): Content {
  const name = labelOf(found.toolName) ?? labelOf(spanName.replace(/^execute_tool /, "")) ?? "Tool";
  const callId = labelOf(found.toolCallId);
  const given = structured(found.input);
  const unwrapped = withoutCallWrapper(given);
  // Arguments keep their own spelling unless they had to be unwrapped.
  const text = textOf(unwrapped === given ? found.input : (unwrapped ?? {}));
  return {
    kind: "tool",
    toolName: name,
    input: said("assistant", { type: "tool_call", name, callId, text }),
    output:
      found.output === undefined
        ? []
        : said("tool", { type: "tool_result", name, callId, text: toolResultText(found.output) }),
  };
}

function retrievalContent(query: Json | undefined, returned: Json | undefined): Content {
  const documents = returned === undefined ? undefined : documentsIn(returned);
  const parts = documents?.map((document): Part => ({ type: "passage", text: textOf(document) }));
  return {
    kind: "retrieval",
    input: plain("user", query),
    output: parts ? [{ role: "tool", parts }] : [],
    documents,
  };
}

function contentOf(found: Found, spanName: string): Content {
  const namesModel = (found.model ?? found.requestModel) !== undefined;
  const kind = found.kind ?? (namesModel && (found.counts ?? found.input) !== undefined ? "model" : "other");
  if (kind === "model") return modelContent(found);
  if (kind === "tool") return toolContent(found, spanName);
  // An embedding's text and vector are no part of the conversation.
  if (kind === "embedding") return { kind: "other", input: [], output: [] };

  const given = withoutCallWrapper(structured(found.input));
  const returned = structured(found.output);
  if (kind === "retrieval" || (kind === "other" && areDocuments(returned)))
    return retrievalContent(given, returned);

  const question = questionMessages(given);
  const answer = answerMessages(returned);
  return {
    kind,
    input: withSystem(found, question ?? plain("user", given)),
    output: nameResults(answer ?? plain("assistant", returned)),
    inputData: question ? undefined : given,
    outputData: answer ? undefined : returned,
  };
}

export function eventOf({ eventName, attributes, body }: ReceivedLog): SpanEvent {
  return { name: eventName || textOf(attributes["event.name"]), attributes, body };
}

/** `logs` are the span's own, in order. */
export function readSpan(
  span: Pick<ReceivedSpan, "name" | "attributes" | "events">,
  logs: ReceivedLog[] = [],
): ParsedSpan {
  const found = findInDialects(
    span.attributes,
    logs.length > 0 ? [...span.events, ...logs.map(eventOf)] : span.events,
  );
  return Object.assign(contentOf(found, span.name), {
    found,
    usage: usageOf(found.counts, found.kind === "embedding"),
  });
}

/** Such as "TimeoutError: The request timed out". */
export function exceptionsOf({ events }: ReceivedSpan): string[] {
  return events.flatMap(({ name, attributes }) => {
    const pieces =
      name === "exception" ? [attributes["exception.type"], attributes["exception.message"]] : [];
    return pieces.map(textOf).filter(Boolean).join(": ") || [];
  });
}

/** Why the span failed, or undefined if it did not. An exception alone is no failure, since the app may have handled it. */
export function errorOf(span: ReceivedSpan, found: Found): string | undefined {
  const { status, attributes } = span;
  const reported = found.error ?? (status.code === "ok" ? undefined : attributes["error.type"]) ?? undefined;
  if (status.code !== "error" && reported === undefined) return undefined;
  return (
    status.message ||
    textOf(found.error) ||
    exceptionsOf(span).at(-1) ||
    textOf(reported) ||
    "It failed, and gave no reason."
  );
}

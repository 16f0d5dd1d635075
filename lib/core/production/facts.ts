// The little of one span or log record that its trace's summary needs. Facts are plain JSON, and may be stored.
import { partsOf, type Span } from "../trace/spans";
import type { Json } from "../values/json";
import { clip, storable } from "../values/text";
import { lastWords, sinceLastQuestion } from "./messages";
import { OWN_ATTRIBUTES } from "./own-attributes";
import { errorOf, readSpan, type ParsedSpan, type TokenUsage } from "./read-span";
import type { ReceivedLog, ReceivedSpan } from "./received";
import { labelOf, textOf } from "./values";

/** How much of a question or an answer can be searched, in characters. */
const SEARCHED = 2000;

/** What a log record may say on behalf of its span. */
interface Said {
  question?: string;
  answer?: string;
  /** A tool span's own name, or the tools that a model has asked for since the user last spoke. */
  tools?: string[];
  usage?: TokenUsage;
  sessionId?: string;
}

export interface SpanFacts extends Said {
  type: "span";
  /** The span's id. */
  id: string;
  parentId: string | null;
  name: string;
  kind: Span["kind"];
  startMs: number;
  endMs: number | null;
  scope?: string;
  isTurn?: boolean;
  isEmbedding?: boolean;
  hasDropped?: boolean;
  /** What a function took or returned, where that is no question or answer. */
  inputData?: string;
  outputData?: string;
  model?: string;
  requestModel?: string;
  responseId?: string;
  error?: string;
  userId?: string;
  service?: string;
  version?: string;
  environment?: string;
}

export interface LogFacts extends Said, Pick<ReceivedLog, "id" | "spanId" | "timeMs" | "position"> {
  type: "log";
}

export type Facts = SpanFacts | LogFacts;

const clipped = (value: Json | undefined, length = SEARCHED) =>
  value === undefined ? undefined : storable(clip(textOf(value), length));

/** Undefined also where the last of the numbered messages may be among the attributes that were dropped. */
export function questionOf(
  { kind, input, inputData, output, found }: ParsedSpan,
  hasDropped = false,
): string | undefined {
  const mayBeCut = hasDropped && found.isInputFlattened && output.length === 0;
  return mayBeCut || inputData !== undefined || kind === "retrieval" ? undefined : lastWords(input, "user");
}

export function answerOf({ output, outputData }: ParsedSpan): string | undefined {
  return outputData === undefined ? lastWords(output, "assistant") : undefined;
}

/** The calls that a span's messages hold for the request at hand. */
const requestedCalls = ({ input, output }: ParsedSpan) =>
  partsOf([...sinceLastQuestion(input), ...output], "tool_call");

function toolsOf(calls: { name?: string }[]): string[] | undefined {
  return calls.length > 0 ? [...new Set(calls.flatMap(({ name }) => name ?? []))] : undefined;
}

export function spanFacts(span: ReceivedSpan, reading = readSpan(span)): SpanFacts {
  const { attributes, resource } = span;
  const { found } = reading;
  const anywhere = (key: string) => labelOf(attributes[key]) ?? labelOf(resource[key]);
  const hasDropped = span.droppedAttributes > 0;

  return {
    type: "span",
    id: span.spanId,
    parentId: span.parentId,
    name: labelOf(span.name) ?? "",
    kind: reading.kind,
    startMs: span.startMs,
    endMs: span.endMs,
    scope: labelOf(span.scope),
    isTurn: attributes[OWN_ATTRIBUTES.code] === "turn" || undefined,
    isEmbedding: found.kind === "embedding" || undefined,
    hasDropped: hasDropped || undefined,
    question: clipped(questionOf(reading, hasDropped)),
    answer: clipped(answerOf(reading)),
    inputData: clipped(reading.inputData, 400),
    outputData: clipped(reading.outputData, 400),
    tools: toolsOf(requestedCalls(reading)),
    usage: reading.usage,
    model: labelOf(found.model),
    requestModel: labelOf(found.requestModel),
    responseId: labelOf(found.responseId),
    error: clipped(errorOf(span, found), 400),
    sessionId: labelOf(found.sessionId) ?? anywhere("session.id"),
    userId: labelOf(found.userId) ?? anywhere("user.id") ?? anywhere("enduser.id"),
    service: labelOf(resource["service.name"]),
    version: labelOf(found.version) ?? anywhere("service.version") ?? anywhere("langfuse.release"),
    environment:
      labelOf(found.environment) ??
      anywhere("deployment.environment.name") ??
      anywhere("deployment.environment") ??
      anywhere("langfuse.environment"),
  };
}

function logFacts(log: ReceivedLog): LogFacts {
  const reading = readSpan({ name: "", attributes: { "gen_ai.operation.name": "chat" }, events: [] }, [log]);
  const { id, spanId, timeMs, position } = log;
  return {
    type: "log",
    id,
    spanId,
    timeMs,
    position,
    question: clipped(questionOf(reading)),
    answer: clipped(answerOf(reading)),
    // One message of the input does not show whether it came before the user's last.
    tools: toolsOf(partsOf(reading.output, "tool_call")),
    usage: reading.usage,
    sessionId: labelOf(reading.found.sessionId),
  };
}

export function factsOf(record: ReceivedSpan | ReceivedLog): Facts {
  return "body" in record ? logFacts(record) : spanFacts(record);
}

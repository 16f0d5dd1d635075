// Writes a chat log as the spans that an app would have sent for it, in OpenTelemetry's conventions.
import { wordsOf } from "@/lib/core/production/messages";
import { OWN_ATTRIBUTES } from "@/lib/core/production/own-attributes";
import type { AttributeValue, ReceivedSpan } from "@/lib/core/production/received";
import type { Part } from "@/lib/core/trace/schema";
import type { TraceMessage } from "@/lib/core/trace/spans";
import { asText, stringifyJson, type Json } from "@/lib/core/values/json";
import type { ChatLog } from "./read-logs";

type Given = Record<string, AttributeValue | undefined>;

const defined = (given: Given) =>
  Object.fromEntries(
    Object.entries(given).filter((entry): entry is [string, AttributeValue] => entry[1] !== undefined),
  );

const json = (value: Json | undefined) => (value === undefined ? undefined : stringifyJson(value));

const isSpoken = ({ type }: Part) => type !== "tool_call" && type !== "tool_result";

/** Without their tool calls and results, which get spans of their own. */
function written(messages: TraceMessage[]): string | undefined {
  const list = messages.map(({ role, parts }) => ({
    role,
    parts: parts.filter(isSpoken).map(({ type, text }) => ({ type, content: text })),
  }));
  return list.length > 0 ? JSON.stringify(list) : undefined;
}

interface Turn {
  /** The user's messages, with any instructions or greeting before them. */
  asked: TraceMessage[];
  work: TraceMessage[];
}

function turnsOf(messages: TraceMessage[]): Turn[] {
  const firstQuestion = messages.findIndex(({ role }) => role === "user");
  let turn: Turn = { asked: [], work: [] };
  const turns = [turn];
  for (const [index, message] of messages.entries()) {
    if (message.role === "user" && index > firstQuestion && turn.work.length > 0)
      turns.push((turn = { asked: [], work: [] }));
    const isGreeting = index < firstQuestion && message.parts.every(isSpoken);
    const isAsked = message.role === "user" || message.role === "system" || isGreeting;
    (isAsked ? turn.asked : turn.work).push(message);
  }
  return turns;
}

const answerOf = ({ work }: Turn) =>
  work.findLast((message) => message.role === "assistant" && wordsOf(message) !== "");

/** `startMs` is for a log with no time of its own. Spans are numbered in order, since they have no times to order them. */
export function spansOfLog(log: ChatLog, startMs: number): ReceivedSpan[] {
  const resource = defined({
    "service.name": log.service,
    "service.version": log.version,
    "deployment.environment.name": log.environment,
  });
  const spans: ReceivedSpan[] = [];
  function add(
    parent: ReceivedSpan | null,
    name: string,
    operation: string,
    attributes: Given,
  ): ReceivedSpan {
    const span: ReceivedSpan = {
      traceId: log.traceId,
      name,
      resource,
      scope: "",
      events: [],
      droppedAttributes: 0,
      spanId: (spans.length + 1).toString(16).padStart(16, "0"),
      parentId: parent?.spanId ?? null,
      startMs: log.time ?? startMs,
      endMs: null,
      attributes: defined({ "gen_ai.operation.name": operation, ...attributes }),
      status: { code: "unset", message: "" },
    };
    spans.push(span);
    return span;
  }

  /** A result goes to the first unanswered call with its id or, with no id, to the first unanswered call. */
  const unanswered = new Map<string | undefined, ReceivedSpan[]>();
  function addToolUse(parent: ReceivedSpan, { type, name = "Tool", callId, text }: Part) {
    const addCall = () =>
      add(parent, name, "execute_tool", { "gen_ai.tool.name": name, "gen_ai.tool.call.id": callId });
    if (type === "tool_result") {
      const span = unanswered.get(callId)?.shift() ?? addCall();
      span.attributes["gen_ai.tool.call.result"] = text;
      return;
    }
    const span = addCall();
    span.attributes["gen_ai.tool.call.arguments"] = text;
    if (!unanswered.get(callId)?.push(span)) unanswered.set(callId, [span]);
  }

  function addTurn(span: ReceivedSpan, turn: Turn) {
    const answer = answerOf(turn);
    Object.assign(
      span.attributes,
      defined({
        "gen_ai.input.messages": written(turn.asked),
        "gen_ai.output.messages": answer && written([answer]),
      }),
    );
    unanswered.clear();
    for (const message of turn.work) {
      const isFinal = message === answer && message === turn.work.at(-1) && message.parts.every(isSpoken);
      if (!isFinal && message.parts.some(isSpoken))
        add(span, "Message", "chat", {
          [OWN_ATTRIBUTES.code]: "message",
          "gen_ai.output.messages": written([message]),
        });
      for (const part of message.parts) if (!isSpoken(part)) addToolUse(span, part);
    }
  }

  const root = add(null, log.id, "invoke_agent", {
    "user.id": log.user,
    "gen_ai.conversation.id": log.session,
    "gen_ai.request.model": log.model,
    "gen_ai.usage.input_tokens": log.inputTokens,
    "gen_ai.usage.output_tokens": log.outputTokens,
    [OWN_ATTRIBUTES.input]: json(log.fields),
    [OWN_ATTRIBUTES.output]: json(log.output),
    [OWN_ATTRIBUTES.expected]: json(log.expected),
    [OWN_ATTRIBUTES.tools]: log.areToolsKnown ? undefined : "unknown",
    ...Object.fromEntries(
      log.metadata.map(([name, value]) => [`metadata.${name.replace(/^metadata\./, "")}`, asText(value)]),
    ),
  });
  if (log.latency !== undefined) root.endMs = root.startMs + log.latency;
  if (log.context !== undefined)
    add(root, "Retrieved context", "retrieval", { "gen_ai.retrieval.documents": asText(log.context) });

  const turns = turnsOf(log.messages);
  // What follows the last answer, such as a goodbye, is shown, but is no turn for an evaluator to grade.
  const lastAnswered = turns.findLastIndex(answerOf);
  for (const [index, turn] of turns.entries()) {
    const code = index <= lastAnswered || lastAnswered < 0 ? "turn" : undefined;
    addTurn(
      turns.length === 1
        ? root
        : add(root, `Turn ${index + 1}`, "invoke_agent", { [OWN_ATTRIBUTES.code]: code }),
      turn,
    );
  }
  return spans;
}

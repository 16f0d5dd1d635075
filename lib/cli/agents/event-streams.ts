import type { Failure, TraceStep } from "@/lib/core/attempts";
import {
  asText,
  isJsonObject,
  own,
  stringifyJson,
  tryParseJson,
  valueAtPath,
  type Json,
} from "@/lib/core/json";
import { sum } from "@/lib/core/stats/moments";
import { clip } from "@/lib/core/text";
import { tokenCount } from "@/lib/engine/calls/charge";

/** What has been read of a command's events so far. */
export interface Reading {
  trace: TraceStep[];
  /** Each of its turns, by an id of the stream's. */
  turns: Set<unknown>;
  /** Its tool calls, by their ids. */
  calls: Map<string, TraceStep>;
  output?: Json;
  /** Whether the stream has had its last event. */
  isWhole: boolean;
  failure?: Failure;
  /** Every other attempt would fail in the same way. */
  isFatal?: boolean;
  usage?: { inputTokens: number | null; outputTokens: number | null; costUsd: number | null };
}

type Reader = (event: Json, reading: Reading) => void;

const textAt = (value: Json, path: string) => asText(valueAtPath(value, path) ?? "");

const listAt = (value: Json, path: string) => [valueAtPath(value, path) ?? []].flat();

const price = (value: Json | undefined) => (typeof value === "number" && value >= 0 ? value : null);

const toolCall = (title: string, given: Json | undefined): TraceStep => ({
  kind: "tool_call",
  title,
  detail: stringifyJson(given ?? {}),
});

const toolResult = (text: string): TraceStep => ({
  kind: "tool_result",
  title: "Result",
  detail: clip(text, 20_000),
});

function noteCall(reading: Reading, id: string, step: TraceStep): void {
  reading.trace.push(step);
  reading.calls.set(id, step);
}

const noteFailure = ({ calls }: Reading, id: string) => Object.assign(calls.get(id) ?? {}, { failed: true });

function say(reading: Reading, text: string): void {
  reading.trace.push({ kind: "message", title: "Agent", detail: text });
  reading.output = text;
}

/** `claude -p --output-format stream-json --verbose` */
const claude: Reader = (event, reading) => {
  const type = textAt(event, "type");
  // A subagent's tools count, but its words and turns are not the agent's.
  const isOwn = !valueAtPath(event, "parent_tool_use_id");

  if (type === "assistant") {
    // One message comes as several events, a block in each.
    if (isOwn) reading.turns.add(valueAtPath(event, "message.id") ?? Symbol());
    reading.isFatal ||= ["authentication_failed", "billing_error", "model_not_found"].includes(
      textAt(event, "error"),
    );
  }
  for (const block of type === "assistant" || type === "user" ? listAt(event, "message.content") : []) {
    const kind = textAt(block, "type");
    if (kind === "text" && type === "assistant" && isOwn) say(reading, textAt(block, "text"));
    if (kind === "thinking")
      reading.trace.push({ kind: "reasoning", title: "Reasoning", detail: textAt(block, "thinking") });
    if (kind === "tool_use")
      noteCall(reading, textAt(block, "id"), toolCall(textAt(block, "name"), valueAtPath(block, "input")));
    if (valueAtPath(block, "is_error") === true) noteFailure(reading, textAt(block, "tool_use_id"));
    if (kind === "tool_result")
      reading.trace.push(
        toolResult(
          listAt(block, "content")
            .map((part) => asText(valueAtPath(part, "text") ?? part))
            .join("\n"),
        ),
      );
  }
  if (type !== "result") return;

  const inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"].map((key) =>
    tokenCount(valueAtPath(event, `usage.${key}`)),
  );
  reading.usage = {
    inputTokens: inputs[0] === null ? null : sum(inputs.map((count) => count ?? 0)),
    outputTokens: tokenCount(valueAtPath(event, "usage.output_tokens")),
    costUsd: price(valueAtPath(event, "total_cost_usd")),
  };
  reading.isWhole = true;
  reading.output = valueAtPath(event, "structured_output") ?? valueAtPath(event, "result") ?? reading.output;

  const subtype = textAt(event, "subtype");
  if (subtype === "success" && valueAtPath(event, "is_error") !== true) return;
  const message =
    listAt(event, "errors")
      .map((error) => asText(error))
      .join(" ") ||
    textAt(event, "result") ||
    subtype;
  reading.failure = { code: subtype === "error_max_turns" ? "turn_limit" : "agent_failed", message };
};

/** `codex exec --json`. It calls the whole answer one turn, so here each tool call is one. */
const codex: Reader = (event, reading) => {
  const [type, item = null] = [textAt(event, "type"), valueAtPath(event, "item")];
  const kind = textAt(item, "type");
  const call = {
    command_execution: () => toolCall(kind, { command: textAt(item, "command") }),
    file_change: () => toolCall(kind, { changes: listAt(item, "changes") }),
    mcp_tool_call: () => toolCall(textAt(item, "tool"), valueAtPath(item, "arguments")),
    web_search: () => toolCall(kind, { query: textAt(item, "query") }),
  };

  // A command counts from its start, since it may never end. The other items are whole only at their end.
  const isDue = type === "item.completed" || (type === "item.started" && kind === "command_execution");
  const step = isDue && !reading.turns.has(textAt(item, "id")) && own(call, kind)?.();
  if (step) noteCall(reading, textAt(item, "id"), step);
  if (step) reading.turns.add(textAt(item, "id") || Symbol());
  if (valueAtPath(item, "exit_code")) noteFailure(reading, textAt(item, "id"));

  if (type === "item.completed") {
    if (kind === "agent_message") say(reading, textAt(item, "text"));
    if (kind === "reasoning")
      reading.trace.push({ kind: "reasoning", title: "Reasoning", detail: textAt(item, "text") });
    if (kind === "command_execution") reading.trace.push(toolResult(textAt(item, "aggregated_output")));
  }
  // An error alone may be one that it recovers from, such as a reconnect.
  if (type === "error")
    reading.trace.push({ kind: "note", title: "Error", detail: textAt(event, "message") });
  if (type === "turn.failed")
    reading.failure = { code: "agent_failed", message: textAt(event, "error.message") };
  if (type === "turn.completed") {
    const count = (key: string) => tokenCount(valueAtPath(event, `usage.${key}`));
    Object.assign(reading, {
      isWhole: true,
      usage: { inputTokens: count("input_tokens"), outputTokens: count("output_tokens"), costUsd: null },
    });
  }
};

/** Our own, as docs/coding-agents.md gives it. */
const assay: Reader = (event, reading) => {
  const type = textAt(event, "type");
  const call = {
    tool: () => toolCall(textAt(event, "name"), valueAtPath(event, "arguments")),
    skill: () => toolCall("Skill", { skill: textAt(event, "name") }),
    command: () => toolCall("Bash", { command: textAt(event, "command") }),
    write: () => toolCall("Write", { file_path: textAt(event, "path") }),
  };
  const step = own(call, type)?.();
  if (step) reading.trace.push(step);
  if (step) reading.turns.add(Symbol());
  if (type === "message") say(reading, textAt(event, "text"));
  if (type !== "result") return;

  const count = (key: string) => tokenCount(valueAtPath(event, key));
  reading.isWhole = true;
  reading.output = valueAtPath(event, "output") ?? reading.output;
  reading.usage = {
    inputTokens: count("inputTokens"),
    outputTokens: count("outputTokens"),
    costUsd: price(valueAtPath(event, "costUsd")),
  };
};

export const EVENT_READERS = { claude, codex, assay };

/** Reads lines as they come, in pieces of any size. A line that is not an event is only logged. */
export function eventStream(format: keyof typeof EVENT_READERS, log: (text: string) => void) {
  const reading: Reading = { trace: [], turns: new Set(), calls: new Map(), isWhole: false };
  let rest = "";

  function readLine(line: string) {
    const [event, before] = [tryParseJson(line.replace(/^\ufeff/, "")), reading.trace.length];
    if (!isJsonObject(event)) return void (line.trim() && log(`${line}\n`));
    EVENT_READERS[format](event, reading);
    for (const { kind, title, detail = "" } of reading.trace.slice(before)) {
      if (kind === "message" || kind === "tool_call")
        log(kind === "message" ? `${detail}\n` : `> ${title} ${clip(detail, 300)}\n`);
    }
  }

  return {
    reading,
    add(text: string) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach(readLine);
    },
    end: () => readLine(rest),
  };
}

import { asText, own, type Json } from "@/lib/core/values/json";
import { listAt, textAt, valueAtPath } from "@/lib/core/values/json-path";
import { tokenCount } from "@/lib/engine/calls/charge";
import {
  noteBlocked,
  noteCall,
  noteError,
  noteReasoning,
  noteResult,
  say,
  textOfBlocks,
  type Reader,
  type EventState,
} from "./event-state";

// Reads `codex exec --json`. Codex counts the whole answer as one turn, so here each tool call counts as one.

/** Codex gives an error no code. These are a refused key, a model that is not there, a rate limit and a spent allowance. */
const REFUSAL = /\bstatus:? (40[1-4]|429)\b|quota exceeded|usage limit|missing environment variable/i;

interface Tool {
  name?: string;
  given: Json | undefined;
  result: string;
}

const TOOLS: Record<string, (item: Json) => Tool> = {
  command_execution: (item) => ({
    given: { command: textAt(item, "command") },
    result: textAt(item, "aggregated_output"),
  }),
  file_change: (item) => ({ given: { changes: listAt(item, "changes") }, result: textAt(item, "status") }),
  mcp_tool_call: (item) => ({
    name: textAt(item, "tool"),
    given: valueAtPath(item, "arguments"),
    result:
      textAt(item, "error.message") ||
      textOfBlocks(listAt(item, "result.content")) ||
      textAt(item, "result.structured_content"),
  }),
  collab_tool_call: (item) => ({
    name: textAt(item, "tool"),
    given: { prompt: textAt(item, "prompt") },
    result: textAt(item, "agents_states"),
  }),
  web_search: (item) => ({ given: { query: textAt(item, "query") }, result: textAt(item, "results") }),
};

/** A command that was refused its approval fails with neither an exit code nor any output. */
function wasRefused(item: Json): boolean {
  const status = textAt(item, "status");
  const isSilent = valueAtPath(item, "exit_code") === null && textAt(item, "aggregated_output") === "";
  return status === "declined" || (status === "failed" && isSilent);
}

function readItem(item: Json, isCompleted: boolean, state: EventState): void {
  const kind = textAt(item, "type");
  if (kind !== "error") state.refusal = undefined;
  if (isCompleted && kind === "agent_message") say(state, textAt(item, "text"));
  if (isCompleted && kind === "reasoning") noteReasoning(state, textAt(item, "text"));
  if (isCompleted && kind === "error") noteError(state, textAt(item, "message"));

  const tool = own(TOOLS, kind)?.(item);
  // A command counts from its start, since it may never end. The other items are whole only at their end.
  if (!tool || !(isCompleted || kind === "command_execution")) return;

  const id = asText(valueAtPath(item, "id") ?? `call ${state.calls.size}`);
  if (!state.calls.has(id)) noteCall(state, id, tool.name ?? kind, tool.given);
  state.turns.add(id);
  if (!isCompleted) return;

  const hasFailed = textAt(item, "status") === "failed" || Boolean(valueAtPath(item, "exit_code"));
  if (wasRefused(item)) noteBlocked(state, id, "");
  else noteResult(state, id, tool.result, hasFailed);
}

export const readCodexEvent: Reader = (event, state) => {
  const type = textAt(event, "type");
  if (type === "thread.started") state.usageSession = textAt(event, "thread_id");
  if (type === "item.started" || type === "item.completed")
    readItem(valueAtPath(event, "item") ?? null, type === "item.completed", state);
  // An error event does not fail the attempt, since Codex may recover from it, as by reconnecting.
  if (type === "error") noteError(state, textAt(event, "message"));

  if (type === "error" || type === "turn.failed") {
    const message = textAt(event, type === "error" ? "message" : "error.message");
    state.refusal = REFUSAL.test(message) ? message : undefined;
    if (type === "turn.failed") state.failure = { code: "agent_failed", message };
  }
  if (type === "turn.completed") {
    // The cached tokens are part of the input, and the reasoning is part of the output.
    const count = (key: string) => tokenCount(valueAtPath(event, `usage.${key}`));
    state.isWhole = true;
    state.usage = {
      inputTokens: count("input_tokens"),
      outputTokens: count("output_tokens"),
      cachedTokens: count("cached_input_tokens"),
      costUsd: null,
    };
  }
};

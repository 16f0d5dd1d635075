import type { Failure } from "@/lib/core/experiment/attempts";
import { sum } from "@/lib/core/stats/moments";
import { asText, isJsonObject, type Json } from "@/lib/core/values/json";
import { listAt, textAt, valueAtPath } from "@/lib/core/values/json-path";
import { tokenCount } from "@/lib/engine/calls/charge";
import {
  noteBlocked,
  noteCall,
  noteError,
  noteReasoning,
  noteResult,
  price,
  say,
  textOfBlocks,
  type EventUsage,
  type Reader,
  type EventState,
} from "./event-state";

// `claude -p --output-format stream-json --verbose`

/** Claude Code waits and tries again by itself, so a rate limit or an overload that it gives up on is a lasting one. */
const REFUSALS = ["authentication_failed", "billing_error", "model_not_found", "rate_limit", "overloaded"];

const OVERLOADED = 529;

/** Matches a call that was rejected before any permission was asked for. */
const NEVER_STARTED = /^<tool_use_error>(?:Error: )?(?:No such tool available|InputValidationError|Blocked)/;

function readSystem(event: Json, state: EventState): void {
  const subtype = textAt(event, "subtype");
  if (subtype === "api_retry" && REFUSALS.includes(textAt(event, "error")))
    state.refusal = `Claude Code's provider kept refusing it (${textAt(event, "error")}).`;
  if (subtype === "permission_denied")
    noteBlocked(state, textAt(event, "tool_use_id"), textAt(event, "message"));

  const commands = valueAtPath(event, "slash_commands");
  const skills = valueAtPath(event, "skills") ?? commands;
  if (subtype !== "init" || !Array.isArray(skills)) return;
  const canBeNamed = (skill: Json) => !Array.isArray(commands) || commands.includes(skill);
  state.skills = skills.filter(canBeNamed).map((skill) => asText(skill));
}

function readAssistant(event: Json, state: EventState): void {
  const blocks = listAt(event, "message.content");
  const error = textAt(event, "error");
  const isRefusal = REFUSALS.includes(error) || valueAtPath(event, "api_error_status") === OVERLOADED;
  state.refusal = isRefusal ? textOfBlocks(blocks) : undefined;
  // Claude Code reports an API error as a message from the model.
  if (error) return noteError(state, textOfBlocks(blocks));

  // A subagent's tools count, but its words and turns are not the agent's.
  const parentId = textAt(event, "parent_tool_use_id");
  const isOwn = !parentId;
  // One message comes as several events, a block in each.
  if (isOwn) state.turns.add(valueAtPath(event, "message.id") ?? Symbol());

  for (const block of blocks) {
    const kind = textAt(block, "type");
    if (kind === "text" && isOwn) say(state, textAt(block, "text"));
    if (kind === "thinking") noteReasoning(state, textAt(block, "thinking"));
    if (kind === "tool_use")
      noteCall(state, textAt(block, "id"), textAt(block, "name"), valueAtPath(block, "input"), parentId);
  }
}

function readToolResults(event: Json, state: EventState): void {
  for (const block of listAt(event, "message.content")) {
    if (textAt(block, "type") !== "tool_result") continue;
    const id = textAt(block, "tool_use_id");
    const text = textOfBlocks(listAt(block, "content"));
    const hasFailed = valueAtPath(block, "is_error") === true;
    if (hasFailed && NEVER_STARTED.test(text)) noteBlocked(state, id, text);
    else noteResult(state, id, text, hasFailed);
  }
}

function usageOfModels(models: Json[]): EventUsage {
  const total = (key: string) => sum(models.map((model) => price(valueAtPath(model, key)) ?? 0));
  const cachedTokens = total("cacheReadInputTokens");
  return {
    inputTokens: total("inputTokens") + total("cacheCreationInputTokens") + cachedTokens,
    outputTokens: total("outputTokens"),
    cachedTokens,
    costUsd: total("costUSD"),
  };
}

function usageOfMainAgent(event: Json): Omit<EventUsage, "costUsd"> {
  const count = (key: string) => tokenCount(valueAtPath(event, `usage.${key}`));
  const uncached = count("input_tokens");
  const cachedTokens = count("cache_read_input_tokens");
  const written = count("cache_creation_input_tokens");
  return {
    inputTokens: uncached === null ? null : uncached + (cachedTokens ?? 0) + (written ?? 0),
    outputTokens: count("output_tokens"),
    cachedTokens,
  };
}

/**
 * `usage` leaves out subagents, and `modelUsage` has them. Where a version carries that total over into a resumed
 * session, it also gives what is new since the last result.
 */
function usageAfter(event: Json, earlier: EventUsage | undefined): EventUsage {
  const added = valueAtPath(event, "model_usage_since_last_result");
  if (isJsonObject(added)) {
    const { inputTokens = 0, outputTokens = 0, cachedTokens = 0, costUsd = 0 } = earlier ?? {};
    const soFar = {
      inputTokens: (inputTokens ?? 0) - (cachedTokens ?? 0),
      cacheReadInputTokens: cachedTokens,
      outputTokens,
      costUSD: costUsd,
    };
    return usageOfModels([soFar, ...Object.values(added)]);
  }

  const byModel = valueAtPath(event, "modelUsage");
  const models = isJsonObject(byModel) ? Object.values(byModel) : [];
  return {
    ...(models.length > 0 ? usageOfModels(models) : usageOfMainAgent(event)),
    costUsd: price(valueAtPath(event, "total_cost_usd")),
  };
}

function failureIn(event: Json): Failure | undefined {
  const subtype = textAt(event, "subtype");
  const errors = listAt(event, "errors").map((error) => asText(error));
  const message = errors.join(" ") || textAt(event, "result") || subtype;

  if (subtype === "error_max_turns") return { code: "turn_limit", message };
  if (textAt(event, "stop_reason") === "refusal") return { code: "content_filtered", message };
  const isError = subtype !== "success" || valueAtPath(event, "is_error") === true;
  return isError ? { code: "agent_failed", message } : undefined;
}

/** Claude Code sends one more result event for each background task that ends after the answer. */
function readResult(event: Json, state: EventState): void {
  for (const denial of listAt(event, "permission_denials"))
    noteBlocked(state, textAt(denial, "tool_use_id"), "");

  state.isWhole = true;
  state.usage = usageAfter(event, state.usage);
  state.output = valueAtPath(event, "structured_output") ?? valueAtPath(event, "result") ?? state.output;
  state.truncated = textAt(event, "stop_reason") === "max_tokens";
  state.failure ??= failureIn(event);
}

export const readClaudeEvent: Reader = (event, state) => {
  const type = textAt(event, "type");
  if (type === "system") readSystem(event, state);
  if (type === "assistant") readAssistant(event, state);
  if (type === "user") readToolResults(event, state);
  if (type === "result") readResult(event, state);
};

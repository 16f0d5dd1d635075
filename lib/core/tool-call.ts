import { asText, isJsonObject, tryParseJson, type Json, type JsonObject } from "./json";

export type ToolCall = {
  name: string;
  arguments: Json;
  /** What the tool answered, where that is known. */
  result?: Json;
  failed?: boolean;
  /** The agent asked for it, and it was not allowed to run. */
  blocked?: boolean;
};

export interface ShownToolCall {
  name: string;
  arguments: string;
  result?: string;
}

/** The `type` of a result that stands apart from its call, as Anthropic, OpenAI's Responses and the AI SDK write it. */
const RESULT_TYPES: Json[] = ["tool_result", "function_call_output", "tool-result", "tool-error"];

/** The `type` of a call among the other parts of a message. */
const CALL_TYPES: Json[] = ["tool_use", "function_call", "tool-call"];

const ID_KEYS = ["tool_call_id", "tool_use_id", "call_id", "toolCallId", "id"];

const RESULT_KEYS = ["result", "output", "response"];

const firstOf = (object: JsonObject, keys: string[]) =>
  keys.map((key) => object[key]).find((value) => value !== undefined && value !== null);

/** OpenAI nests a call under `function`, with its arguments as text. Anthropic calls them `input`. A text is a name. */
function callIn(item: JsonObject): ToolCall | undefined {
  const call = isJsonObject(item.function) ? item.function : item;
  const name = call.name ?? call.toolName;
  const given = firstOf(call, ["arguments", "input", "args"]) ?? {};
  if (typeof name !== "string") return undefined;
  return { name, arguments: typeof given === "string" ? (tryParseJson(given) ?? given) : given };
}

/** Anthropic and MCP give a text as a list of blocks. */
function withoutBlocks(result: Json): Json {
  if (!Array.isArray(result) || result.length === 0) return result;
  const texts = result.map((block) => (isJsonObject(block) && block.type === "text" ? block.text : null));
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : result;
}

function resultIn(item: JsonObject): Pick<ToolCall, "result" | "failed"> {
  const standsApart = RESULT_TYPES.includes(item.type ?? null);
  const result =
    firstOf(item, standsApart ? [...RESULT_KEYS, "content"] : RESULT_KEYS) ?? (item.error || undefined);
  const failed = [item.is_error, item.isError, item.failed].includes(true) || !!item.error;
  return { ...(result !== undefined && { result: withoutBlocks(result) }), ...(failed && { failed }) };
}

/** A chat message stands for the calls and results that it holds. */
function itemsIn(value: Json): Json[] {
  if (!isJsonObject(value) || typeof value.role !== "string") return [value];

  const parts = [value.content ?? []].flat().filter((part) => {
    const type = isJsonObject(part) ? (part.type ?? null) : null;
    return CALL_TYPES.includes(type) || RESULT_TYPES.includes(type);
  });
  if (parts.length === 0 && ["tool", "function"].includes(value.role))
    return [{ ...value, type: "tool_result" }];
  const calls = [value.tool_calls ?? value.toolCalls ?? []].flat();
  // A call may itself say whose it is.
  const isCall = value.function !== undefined || value.arguments !== undefined;
  return isCall ? [value] : [...parts, ...calls];
}

/**
 * Reads a list of calls, of calls and results, or of chat messages. A result goes to the call with its id or, with
 * no id, to the first that has none. `ifUnreadable` is given each item that is none of these.
 */
export function toolCallsIn(list: Json[], ifUnreadable = namelessCall): ToolCall[] {
  const calls: ToolCall[] = [];
  const byId = new Map<Json | undefined, ToolCall>();
  let answered = 0;

  function firstUnanswered() {
    while (calls[answered]?.result !== undefined) answered++;
    return calls[answered];
  }

  for (const value of list.flatMap(itemsIn)) {
    const item = isJsonObject(value) ? value : { name: value };
    const id = firstOf(item, ID_KEYS);
    const call = callIn(item);
    const result = resultIn(item);
    const sameId = byId.get(id);

    // A stream may tell of one call twice, the second time with its result. Some apps use an id again in each turn.
    const isRepeat = sameId?.result === undefined && sameId?.name === call?.name && "result" in result;
    const isResult = RESULT_TYPES.includes(item.type ?? null) || (!call && "result" in result) || isRepeat;
    const isPositional = id === undefined || byId.size === 0;
    const earlier = isResult && (sameId ?? (isPositional ? firstUnanswered() : undefined));
    if (earlier) {
      Object.assign(earlier, result);
      continue;
    }

    const added = { ...(call ?? ifUnreadable(value)), ...result };
    calls.push(added);
    if (id !== undefined) byId.set(id, added);
  }
  return calls;
}

/** What has no name is shown whole. */
function namelessCall(value: Json): ToolCall {
  return { name: "Tool", arguments: value };
}

/** As a reviewer sees it. */
export function shownToolCall({ name, arguments: given, result }: ToolCall): ShownToolCall {
  return { name, arguments: asText(given, 2), ...(result !== undefined && { result: asText(result, 2) }) };
}

import { asText, isJsonObject, tryParseJson, type Json, type JsonObject } from "../values/json";

export type ToolCall = {
  name: string;
  arguments: Json;
  /** What the tool answered, where that is known. */
  result?: Json;
  failed?: boolean;
  /** The agent asked for the call, but it was not allowed to run. */
  blocked?: boolean;
};

export interface ShownToolCall {
  name: string;
  arguments: string;
  result?: string;
}

const typeOf = (value: Json) => (isJsonObject(value) && typeof value.type === "string" ? value.type : "");

/** A result that stands apart from its call, as Anthropic, OpenAI's Responses and the AI SDK write it. */
const isResultPart = (value: Json) => /tool[_-](?:result|error)$|_call_output$/.test(typeOf(value));

/** The keys under which OpenAI, Google, Bedrock and the AI SDK nest a call, and a result. */
const CALL_KEYS = ["function", "function_call", "functionCall", "toolUse", "toolInvocation"];
const NESTED_RESULT_KEYS = ["functionResponse", "toolResult"];

/** Whether a message's part is a tool call or result. An unreadable one counts, so that it does not go unnoticed. */
function isToolPart(part: Json): boolean {
  const isNesting = isJsonObject(part) && firstOf(part, [...CALL_KEYS, ...NESTED_RESULT_KEYS]) !== undefined;
  return isNesting || /tool|function|_call/.test(typeOf(part));
}

/** LangChain says who speaks in `type`. */
const SPEAKER_TYPES = ["ai", "human", "system"];

const ID_KEYS = ["tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId", "id"];

const RESULT_KEYS = ["result", "output", "response"];

const firstOf = (object: JsonObject, keys: string[]) =>
  keys.map((key) => object[key]).find((value) => value !== undefined && value !== null);

/** OpenAI gives a call's arguments as text, and Anthropic calls them `input`. The AI SDK has its name in `type`. */
function callIn(item: JsonObject): ToolCall | undefined {
  const name =
    firstOf(item, ["name", "toolName", "tool_name", "tool"]) ??
    (item.state && /^tool-(.+)/.exec(typeOf(item))?.[1]);
  const given = firstOf(item, ["arguments", "input", "args", "tool_input", "toolInput", "tool_args"]) ?? {};
  if (typeof name !== "string") return undefined;
  return { name, arguments: typeof given === "string" ? (tryParseJson(given) ?? given) : given };
}

/** Lifts a nested call's or result's fields to the top level. A string is taken as a tool's name. */
function flattened(value: Json): JsonObject {
  if (!isJsonObject(value)) return { name: value };
  const call = firstOf(value, CALL_KEYS);
  const result = firstOf(value, NESTED_RESULT_KEYS);
  if (isJsonObject(result)) return { ...result, type: "tool_result" };
  return isJsonObject(call) ? { ...value, ...call } : value;
}

/** Anthropic and MCP give a text as a list of blocks. */
export function withoutBlocks(result: Json): Json {
  if (!Array.isArray(result) || result.length === 0) return result;
  const texts = result.map((block) => (isJsonObject(block) && block.type === "text" ? block.text : null));
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : result;
}

function resultIn(item: JsonObject): Pick<ToolCall, "result" | "failed"> {
  const standsApart = isResultPart(item);
  const result =
    firstOf(item, standsApart ? [...RESULT_KEYS, "content"] : RESULT_KEYS) ?? (item.error || undefined);
  const failed = [item.is_error, item.isError, item.failed].includes(true) || !!item.error;
  return { ...(result !== undefined && { result: withoutBlocks(result) }), ...(failed && { failed }) };
}

/** Expands a chat message into the calls and results that it holds. */
function itemsIn(value: Json): Json[] {
  if (!isJsonObject(value)) return [value];
  const isLangChainResult = value.type === "tool" && "tool_call_id" in value;
  const role = value.role ?? (isLangChainResult || SPEAKER_TYPES.includes(typeOf(value)) ? value.type : null);
  if (typeof role !== "string") return [value];

  // An item with a speaker may still be a call rather than a message.
  if (value.function !== undefined || value.arguments !== undefined)
    return [["tool", "function"].includes(role) ? { ...value, type: "tool_result" } : value];
  const parts = [value.parts ?? value.content ?? []].flat().filter(isToolPart);
  if (parts.length === 0 && ["tool", "function"].includes(role)) return [{ ...value, type: "tool_result" }];

  // Some SDKs give a message's calls both among its parts and in a list.
  const listed = [
    firstOf(value, ["tool_calls", "toolCalls", "toolInvocations", "function_call"]) ?? [],
  ].flat();
  const ids = new Set(parts.map((part) => firstOf(flattened(part), ID_KEYS)));
  ids.delete(undefined);
  return [...parts, ...listed.filter((call) => !ids.has(firstOf(flattened(call), ID_KEYS)))];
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
    const item = flattened(value);
    const id = firstOf(item, ID_KEYS);
    const call = callIn(item);
    const result = resultIn(item);
    const sameId = byId.get(id);

    // A stream may report one call twice, the second time with its result. Some apps reuse an id in each turn.
    const isRepeat = sameId?.result === undefined && sameId?.name === call?.name && "result" in result;
    const isResult = isResultPart(item) || (!call && "result" in result) || isRepeat;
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

/** A call with no name, which shows the whole value. */
export function namelessCall(value: Json): ToolCall {
  return { name: "Tool", arguments: value };
}

export function shownToolCall({ name, arguments: given, result }: ToolCall): ShownToolCall {
  return { name, arguments: asText(given, 2), ...(result !== undefined && { result: asText(result, 2) }) };
}

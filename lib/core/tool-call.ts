import { asText, isJsonObject, tryParseJson, type Json } from "./json";

interface ToolCall {
  name: string;
  arguments: Json;
}

export type ShownToolCall = Record<keyof ToolCall, string>;

/** OpenAI nests a call under `function`, with its arguments as text. Anthropic calls them `input`. A text is a name. */
export function toolCallIn(value: Json): ToolCall | undefined {
  const outer = isJsonObject(value) ? value : { name: value };
  const call = isJsonObject(outer.function) ? outer.function : outer;
  const given = call.arguments ?? call.input ?? {};
  if (typeof call.name !== "string") return undefined;
  return { name: call.name, arguments: typeof given === "string" ? (tryParseJson(given) ?? given) : given };
}

/** As a trace or a reviewer shows it. What has no name is shown whole. */
export function shownToolCall(value: Json): ShownToolCall {
  const call = toolCallIn(value) ?? { name: "Tool", arguments: value };
  return { name: call.name, arguments: asText(call.arguments, 2) };
}

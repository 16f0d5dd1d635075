import {
  isJsonObject,
  own,
  stringifyJson,
  tryParseJson,
  type Json,
  type JsonObject,
} from "@/lib/core/values/json";
import { linesOf } from "@/lib/core/values/text";

/** The event for each code that can begin a line. */
const EVENTS: Record<string, (value: Json, fields: JsonObject) => object> = {
  "0": (delta) => ({ type: "text-delta", delta }),
  g: (delta) => ({ type: "reasoning-delta", delta }),
  "9": (_, call) => ({ ...call, type: "tool-input-available", input: call.args }),
  a: (_, { toolCallId, result }) => ({ type: "tool-output-available", toolCallId, output: result }),
  "3": (errorText) => ({ type: "error", errorText }),
  d: (_, fields) => ({ ...fields, type: "finish" }),
};

/** Converts the lines of AI SDK 4, such as `0:"Hello"`, to NDJSON of the events that later versions send. */
export function asUiMessageEvents(text: string): string {
  const lines = linesOf(text).map((line) => {
    const value = line[1] === ":" ? tryParseJson(line.slice(2)) : undefined;
    // An unreadable line is kept, so that it fails the stream.
    if (value === undefined) return line;
    const event = own(EVENTS, line.charAt(0))?.(value, isJsonObject(value) ? value : {});
    return stringifyJson(event ?? { type: "data", data: value });
  });
  return lines.join("\n");
}

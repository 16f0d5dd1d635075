import { tryParseTypedJson, type Json } from "@/lib/core/values/json";

/** The JSON in a text that is one code fence and nothing else. */
export function fencedJson(text: string): Json | undefined {
  const whole = text.trim();
  const [opening, fence = ""] = /^(`{3,}|~{3,})(?: ?[a-z]\w*(?=[\s[{]))?/i.exec(whole) ?? [];
  if (!opening || !whole.endsWith(fence)) return undefined;
  return tryParseTypedJson(whole.slice(opening.length, -fence.length).trim());
}

/** An output as JSON, if it parses. Models often put it in a code fence. */
export function jsonIn(output: Json): Json | undefined {
  if (typeof output !== "string") return output;
  const document = tryParseTypedJson(output.trim());
  return document === undefined ? fencedJson(output) : document;
}

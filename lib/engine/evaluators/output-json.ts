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

/** The index just past the brace that closes the one at `start`, or −1. */
export function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;

  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return index + 1;
  }
  return -1;
}

/** Each search reads to the object's end, so only so many are begun. */
const MOST_STARTS = 1000;

/** The JSON objects that stand anywhere in a text, without those inside them. */
export function objectsIn(text: string): Json[] {
  const objects: Json[] = [];
  let end = 0;
  let starts = 0;
  for (const { index } of text.matchAll(/\{\s*["}]/g)) {
    if (index < end) continue;
    if (++starts > MOST_STARTS) break;
    const close = endOfObject(text, index);
    try {
      objects.push(JSON.parse(text.slice(index, Math.max(index, close))));
      end = close;
    } catch {
      // A whole object may begin inside a broken one.
    }
  }
  return objects;
}

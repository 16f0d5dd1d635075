import { shownToolCall, toolCallsIn, type ShownToolCall } from "../trace/tool-call";
import { asText, isJsonObject, tryParseDocument, type Json } from "../values/json";

export interface Turn {
  role: string;
  text: string;
  toolCalls: ShownToolCall[];
}

/** A value, ready to be read by a reviewer. `raw` is always the value as it is. */
export type Evidence = { raw: string } & (
  | { view: "text" }
  | { view: "json"; json: string }
  | { view: "passages"; passages: string[] }
  | { view: "conversation"; turns: Turn[] }
);

const listIn = (value: Json | undefined): Json[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

function turnOf(message: Json): Turn | undefined {
  if (!isJsonObject(message) || typeof message.role !== "string") return undefined;

  const parts = listIn(message.content);
  const isCall = (part: Json) => isJsonObject(part) && part.type === "tool_use";
  const calls = [...parts.filter(isCall), ...listIn(message.tool_calls ?? message.toolCalls)];
  // A record that merely has a field called role is no message.
  if (!("content" in message) && calls.length === 0) return undefined;

  const texts = parts
    .filter((part) => !isCall(part))
    .map((part) => asText(isJsonObject(part) ? (part.text ?? part.content ?? part) : part, 2));
  return { role: message.role, text: texts.join("\n\n"), toolCalls: toolCallsIn(calls).map(shownToolCall) };
}

export function evidenceOf(value: Json): Evidence {
  const raw = asText(value);
  const document = typeof value === "string" ? tryParseDocument(value) : value;
  if (document === undefined) return { raw, view: "text" };

  const turns = listIn(
    isJsonObject(document) && Object.keys(document).length === 1 ? (document.messages ?? document) : document,
  ).map(turnOf);
  if (turns.length > 0 && turns.every((turn) => turn !== undefined))
    return { raw, view: "conversation", turns };
  return { raw, view: "json", json: asText(document, 2) };
}

/** A document as traces record one reads as its id and its text. Any other object is shown whole. */
function passageText(passage: Json): string {
  if (!isJsonObject(passage)) return asText(passage, 2);
  const { id, content, score: _, ...others } = passage;
  if (typeof content !== "string" || Object.keys(others).length > 0) return asText(passage, 2);
  return id ? `${asText(id)}\n${content}` : content;
}

/** Retrieved context is most often a list of passages. */
export function contextEvidenceOf(value: Json): Evidence {
  if (!Array.isArray(value) || value.length === 0) return evidenceOf(value);
  return { raw: asText(value), view: "passages", passages: value.map(passageText) };
}

import { isJsonObject, own, type Json, type JsonObject } from "@/lib/core/values/json";
import { listAt, textAt, valueAtPath } from "@/lib/core/values/json-path";
import type { LiveFormat } from "./format";

/** Some servers repeat these in every piece. Any other text is a part of a longer one. */
const WHOLE_FIELDS = ["role", "id", "type", "name", "format"];

const asParts = (content: Json) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** Pieces with one `index` are one item, unless their ids or types differ. A piece with none is an item itself. */
function addItems(items: Json[], pieces: Json[]): Json[] {
  for (const piece of pieces) {
    const fieldOf = (item: Json, field: string) => valueAtPath(item, field) ?? "";
    const agrees = (item: Json, field: string) =>
      !fieldOf(item, field) || !fieldOf(piece, field) || fieldOf(item, field) === fieldOf(piece, field);
    const index = fieldOf(piece, "index");
    const begun = items.findLast(
      (item) =>
        index !== "" && fieldOf(item, "index") === index && agrees(item, "id") && agrees(item, "type"),
    );
    if (isJsonObject(begun) && isJsonObject(piece)) addDelta(begun, piece);
    else items.push(piece);
  }
  return items;
}

function added(before: Json, piece: Json, field: string): Json {
  if (typeof before === "string" && typeof piece === "string")
    return WHOLE_FIELDS.includes(field) ? before || piece : before + piece;
  if (isJsonObject(before) && isJsonObject(piece)) return addDelta(before, piece);
  // Mistral's reasoning models give lists of parts, and then texts.
  const items = asParts(before);
  const pieces = asParts(piece);
  return Array.isArray(items) && Array.isArray(pieces) ? addItems(items, pieces) : piece;
}

function addDelta(whole: JsonObject, delta: JsonObject): JsonObject {
  for (const [field, piece] of Object.entries(delta))
    if (piece !== null) whole[field] = added(own(whole, field) ?? null, piece, field);
  return whole;
}

const choiceOf = (event: Json) =>
  listAt(event, "choices").find((each) => !valueAtPath(each, "index")) ?? null;

export const chat: LiveFormat = {
  path: /\/chat\/completions$/,

  ask: (url, body, { streamsUsageUnasked }) => ({
    url,
    body: { ...body, stream: true, ...(!streamsUsageUnasked && { stream_options: { include_usage: true } }) },
  }),

  textOf(event) {
    const parts = [asParts(valueAtPath(choiceOf(event), "delta.content") ?? "")].flat();
    return parts.map((part) => (textAt(part, "type") === "text" ? textAt(part, "text") : "")).join("");
  },

  join(events) {
    const choices = events.map(choiceOf);
    const reason = choices.map((choice) => textAt(choice, "finish_reason")).findLast(Boolean);
    if (!reason) return undefined;

    const deltas = choices.map((choice) => valueAtPath(choice, "delta")).filter(isJsonObject);
    const message = deltas.reduce(addDelta, { role: "assistant", content: null });
    const usage = events
      .map((event) => valueAtPath(event, "usage") ?? valueAtPath(event, "x_groq.usage"))
      .findLast(Boolean);
    return {
      ...events.filter(isJsonObject).findLast(choiceOf),
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: reason }],
      ...(usage ? { usage } : {}),
    };
  },
};

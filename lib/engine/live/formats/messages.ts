import { isJsonObject, tryParseJson, type Json, type JsonObject } from "@/lib/core/values/json";
import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import type { LiveFormat } from "./format";

/** The fields at a path that have a value. */
function fieldsAt(event: Json | undefined, path: string): JsonObject {
  const value = valueAtPath(event ?? null, path);
  return Object.fromEntries(
    Object.entries(isJsonObject(value) ? value : {}).filter(([, each]) => each !== null),
  );
}

function blockOf(start: Json, deltas: Json[]): JsonObject {
  const block = fieldsAt(start, "content_block");
  const own = deltas.filter((delta) => valueAtPath(delta, "index") === valueAtPath(start, "index"));
  const joined = (field: string) => own.map((delta) => textAt(delta, `delta.${field}`)).join("");

  for (const field of ["text", "thinking", "signature"].filter(joined))
    block[field] = textAt(block, field) + joined(field);
  const input = tryParseJson(joined("partial_json"));
  return input === undefined ? block : { ...block, input };
}

/** Anthropic's API, also as Vertex AI serves it. */
export const messages: LiveFormat = {
  path: /(\/messages|:rawPredict)$/,

  ask: (url, body) => ({
    url: url.replace(/:rawPredict$/, ":streamRawPredict"),
    body: { ...body, stream: true },
  }),

  textOf: (event) => textAt(event, "delta.text"),

  join(events) {
    const ofType = (type: string) => events.filter((event) => textAt(event, "type") === type);
    const start = ofType("message_start")[0];
    const end = ofType("message_delta").at(-1);
    if (!start || !end) return undefined;

    const deltas = ofType("content_block_delta");
    return {
      ...fieldsAt(start, "message"),
      ...fieldsAt(end, "delta"),
      content: ofType("content_block_start").map((block) => blockOf(block, deltas)),
      usage: { ...fieldsAt(start, "message.usage"), ...fieldsAt(end, "usage") },
    };
  },
};

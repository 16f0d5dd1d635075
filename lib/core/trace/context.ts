// An answer's context is usually its trace's passages, and most of its size. It is then stored only in the trace.
import { MAX_UPLOAD_DEPTH } from "../dataset/import";
import { isDeeperThan, parseJson, stringifyJson, tryParseJson, type Json } from "../values/json";
import { areDistinct } from "../values/schemas";
import type { StoredBody, Trace } from "./schema";
import { joined } from "./unpack";

/** A passage is written for its span, and compared with that afterwards. */
const texts = new WeakMap<object, string>();

export const passagesIn = (context: Json): Json[] => [context ?? []].flat();

export function passageText(passage: Json): string {
  if (typeof passage === "string") return passage;
  if (typeof passage !== "object" || passage === null) return String(passage);
  const text = texts.get(passage) ?? stringifyJson(passage);
  texts.set(passage, text);
  return text;
}

/** The context as references to the trace's last passages, if those are just what it holds. */
export function packContext(context: Json | undefined, { spans, parts }: Trace): StoredBody | undefined {
  const passages = passagesIn(context ?? null);
  const places = spans.findLast(({ kind }) => kind === "retrieval")?.output[0]?.parts ?? [];
  if (passages.length === 0 || places.length !== passages.length || !areDistinct(places)) return undefined;

  const pieces: StoredBody = [];
  for (const [index, place] of places.entries()) {
    const passage = passages[index] as Json;
    if (parts[place]?.text !== passageText(passage)) return undefined;
    if (index > 0) pieces.push(",");
    if (typeof passage === "string") pieces.push('"', { escaped: place }, '"');
    else pieces.push({ plain: place });
  }
  return Array.isArray(context) ? ["[", ...pieces, "]"] : pieces;
}

/** The context as JSON text to store beside the trace, unless the trace holds it. */
export function contextToStore(context: Json | undefined, trace: Trace): string | undefined {
  return context === undefined || trace.context ? undefined : stringifyJson(context);
}

/** The context as JSON text, from the trace or from what was stored beside it. */
export function contextTextOf(stored: string | null | undefined, trace: Trace): string | undefined {
  return stored ?? (trace.context && joined(trace.parts, trace.context));
}

export function contextOf(stored: string | null | undefined, trace: Trace): Json | undefined {
  const text = contextTextOf(stored, trace);
  return text === undefined ? undefined : parseJson(text);
}

/** For a trace that was packed elsewhere. With no part in it twice, a context is never much larger than its trace. */
export function hasReadableContext(trace: Trace): boolean {
  if (!trace.context) return true;
  const places = trace.context.flatMap((piece) => (typeof piece === "string" ? [] : Object.values(piece)));
  const context = areDistinct(places) ? tryParseJson(joined(trace.parts, trace.context)) : undefined;
  return context !== undefined && !isDeeperThan(context, MAX_UPLOAD_DEPTH);
}

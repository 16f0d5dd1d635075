// Reads the bodies in which providers and apps give their errors.
import { asText, isJsonObject, tryParseDocument, tryParseJson, type Json } from "@/lib/core/values/json";
import { listAt, valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";

const LONGEST_BODY = 20_000;

/**
 * Where the reason is, the most telling first. OpenRouter puts its upstream's in `metadata.raw`. Bedrock spells
 * `Message` in both ways, and xAI's `error` is the text itself.
 */
const REASON_PATHS = ["metadata.raw", "error", "message", "Message", "detail"];

const DEEPEST_REASON = 8;

/** Why a request was refused, in the server's own words. It is empty for a web page. */
export function reasonIn(text: string): string {
  const reason = reasonOf(tryParseJson(clip(text, LONGEST_BODY)), 0);
  return clip(reason || (text.trimStart().startsWith("<") ? "" : text.trim()), 500);
}

function reasonOf(value: Json | undefined, depth: number): string {
  if (depth > DEEPEST_REASON) return "";
  const within = (part: Json | undefined) => reasonOf(part, depth + 1);

  // A gateway may quote its upstream's whole body as text.
  if (typeof value === "string") return within(tryParseDocument(value)) || value;
  // Vertex AI may put its error in a list, and Mistral and FastAPI list each field that is wrong.
  if (Array.isArray(value)) return value.map(within).filter(Boolean).join("; ");
  if (!isJsonObject(value)) return "";
  if (typeof value.msg === "string")
    return [
      listAt(value, "loc")
        .map((step) => asText(step))
        .join("."),
      value.msg,
    ]
      .filter(Boolean)
      .join(": ");
  return REASON_PATHS.map((path) => within(valueAtPath(value, path))).find(Boolean) ?? "";
}

/**
 * OpenRouter sends its 200 before its upstream has answered, so a refusal's status comes as `error.code`. A reply
 * that also has choices, or counts tokens, was worked on, and is no refusal.
 */
export function statusIn(text: string): number | undefined {
  if (text.length > LONGEST_BODY || !/"error"\s*:\s*\{/.test(text)) return undefined;
  const body = tryParseJson(text) ?? null;
  const code = asText(valueAtPath(body, "error.code") ?? "");
  const wasWorkedOn =
    listAt(body, "choices").length > 0 || listAt(body, "usage.*").some((count) => Number(count) > 0);
  return /^[45]\d\d$/.test(code) && !wasWorkedOn ? Number(code) : undefined;
}

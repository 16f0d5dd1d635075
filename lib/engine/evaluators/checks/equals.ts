import { asText, canonicalJson, isJsonNumber, tryParseJson, type Json } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { comparable, type Check } from "./check";

/** Space around a text does not count, nor does the layout or key order of a JSON object or list. */
function normalForm(value: Json): string {
  if (isJsonNumber(value)) return asText(value);
  if (typeof value !== "string") return canonicalJson(value);

  const text = value.trim();
  const document = /^[[{]/.test(text) ? tryParseJson(text) : undefined;
  return document === undefined ? text : canonicalJson(document);
}

/** A number or a boolean in a JSON output has no spelling of its own, so there 3.10 is 3.1, and True is true. */
function isSameScalar(subject: Json, wanted: Json): boolean {
  if (!isJsonNumber(subject) && typeof subject !== "boolean") return false;
  const value = tryParseJson(asText(wanted).trim().toLowerCase());
  return value !== undefined && canonicalJson(value) === canonicalJson(subject);
}

export const equals: Check =
  ({ ignoreCase }) =>
  (wanted) =>
  (subject) => {
    const holds =
      isSameScalar(subject, wanted) ||
      comparable(normalForm(subject), ignoreCase) === comparable(normalForm(wanted), ignoreCase);
    const [found, expected] = [subject, wanted].map((value) => quote(asText(value)));
    return { holds, fact: holds ? `It equals ${expected}.` : `It is ${found}, not ${expected}.` };
  };

import { asText, canonicalJson, tryParseJson, type Json } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { comparable, type Check } from "./check";

/** Space around a text does not count, nor does the layout or key order of a JSON object or list. */
function normalForm(value: Json): string {
  if (typeof value !== "string") return canonicalJson(value);

  const text = value.trim();
  const document = /^[[{]/.test(text) ? tryParseJson(text) : undefined;
  return document === undefined ? text : canonicalJson(document);
}

export const equals: Check =
  ({ ignoreCase }) =>
  (wanted) =>
  (subject) => {
    const holds = comparable(normalForm(subject), ignoreCase) === comparable(normalForm(wanted), ignoreCase);
    const [found, expected] = [subject, wanted].map((value) => quote(asText(value)));
    return { holds, fact: holds ? `It equals ${expected}.` : `It is ${found}, not ${expected}.` };
  };

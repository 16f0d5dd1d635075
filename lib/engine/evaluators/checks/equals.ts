import {
  asText,
  canonicalJson,
  isJsonNumber,
  isJsonObject,
  mapStrings,
  tryParseDocument,
  tryParseJson,
  type Json,
} from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { formFor } from "../text-forms";
import { anyOf, ofEveryValue, textsOf, type Check, type Finding } from "./check";

/** Parses a text that is a JSON object or list. Any other text is trimmed. */
function parsed(value: Json): Json {
  if (typeof value !== "string") return value;
  const text = value.trim();
  return tryParseDocument(text) ?? text;
}

const withTexts = (value: Json, form: (text: string) => string) => mapStrings(value, form, form);

/** A number or a boolean in a JSON output has no spelling of its own, so there 3.10 is 3.1, and True is true. */
function scalarSpelledBy(value: Json): Json | undefined {
  const scalar = tryParseJson(asText(value).trim().toLowerCase());
  return isJsonNumber(scalar) || typeof scalar === "boolean" ? scalar : undefined;
}

export function isEqual(subject: Json, wanted: Json, ignoreCase: boolean | undefined): boolean {
  if (isJsonNumber(subject) || typeof subject === "boolean")
    return canonicalJson(scalarSpelledBy(wanted) ?? null) === canonicalJson(subject);

  const form = (text: string) => formFor(asText(wanted))(text, ignoreCase);
  const [found, expected] = [subject, wanted].map(parsed).map((value) => {
    const isDocument = Array.isArray(value) || isJsonObject(value);
    return isDocument ? canonicalJson(withTexts(value, form)) : form(asText(value)).trim();
  });
  return found === expected;
}

/** A suite keeps an item such as 1.0 or True as typed text. To compare with a JSON list, it becomes that value. */
function respelled(item: Json): Json {
  const scalar = scalarSpelledBy(item);
  return scalar === undefined || asText(scalar) === item ? item : scalar;
}

export const equals: Check =
  ({ ignoreCase, not, path }) =>
  (wanted) => {
    const { whole, items } = wanted;
    const isListWanted = items[0] !== whole || Array.isArray(parsed(whole));
    const accepted = items[0] === whole ? items : [...items, whole, items, items.map(respelled)];

    function find(value: Json): Finding {
      const match = accepted.find((item) => isEqual(value, item, ignoreCase));
      if (match !== undefined) return { holds: true, fact: `It equals ${quote(asText(match))}.` };

      const isWhole = Array.isArray(parsed(value)) || items.length === 0;
      const expected = isWhole ? quote(asText(whole)) : anyOf(textsOf(wanted));
      return { holds: false, fact: `It is ${quote(asText(value))}, not ${expected}.` };
    }

    return (subject) => {
      const { values, isList } = subject;
      if (isList && isListWanted) return find(values);
      return values.length > 0
        ? ofEveryValue(subject, not, find)
        : { lack: `There is nothing at ${quote(path ?? "")}.` };
    };
  };

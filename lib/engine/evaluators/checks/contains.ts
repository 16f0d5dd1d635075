import { asText, scalarsIn, type Json } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { jsonIn } from "../output-json";
import { formFor } from "../text-forms";
import { anyOf, textsOf, type Check } from "./check";

/** The texts to search. JSON escapes quotes, line ends and often accents, so its strings are also searched unescaped. */
function textsIn(value: Json): string[] {
  const text = asText(value);
  const document = text.includes("\\") ? jsonIn(value) : undefined;
  return [text, ...scalarsIn(document ?? null).filter((scalar) => typeof scalar === "string")];
}

export const contains: Check =
  ({ ignoreCase }) =>
  (wanted) =>
  ({ values }) => {
    const texts = values.flatMap(textsIn);
    const items = textsOf(wanted);
    const found = items.find((item) => {
      const form = formFor(item);
      const needle = form(item, ignoreCase);
      return texts.some((text) => form(text, ignoreCase).includes(needle));
    });

    return found === undefined
      ? { holds: false, fact: `It does not contain ${anyOf(items)}.` }
      : { holds: true, fact: `It contains ${quote(found)}.` };
  };

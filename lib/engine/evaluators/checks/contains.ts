import { asText, scalarsIn, type Json } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { formFor } from "../text-forms";
import { anyOf, textsOf, type Check } from "./check";

/** JSON escapes the quotation marks and line ends in its strings, so those are searched as they read too. */
function textsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return [asText(value), ...scalarsIn(value).filter((scalar) => typeof scalar === "string")];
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

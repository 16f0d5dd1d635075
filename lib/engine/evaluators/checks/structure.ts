import { invalid } from "@/lib/core/errors";
import { asText, isJsonObject, type Json } from "@/lib/core/values/json";
import { clip, plural, quote } from "@/lib/core/values/text";
import { jsonIn } from "../output-json";
import { hasInOrder, sequenceOf, type Check, type Finding, type Selected, type Test } from "./check";
import { isEqual } from "./equals";

/** Selecting is the whole check: it has already failed if the selection found nothing. */
export const exists: Check = () => () => () => ({ holds: true, fact: "It is there." });

function itemsIn({ values, isList }: Selected): Json[] | undefined {
  if (isList) return values;
  const value = jsonIn(values[0] ?? null);
  if (value === null) return [];
  return Array.isArray(value) ? value : isJsonObject(value) ? Object.keys(value) : undefined;
}

/** A test of a list's items. A text has none, so it fails even with `not`. */
function onItems(find: (items: Json[]) => Finding): Test {
  return (subject) => {
    const items = itemsIn(subject);
    return items ? find(items) : { lack: `${quote(asText(subject.values[0]))} is not a list or an object.` };
  };
}

export const count: Check = ({ min = 0, max = Infinity }) => {
  if (min > max) throw invalid("The least number is above the greatest.", "min");
  return () =>
    onItems(({ length }) => ({
      holds: length >= min && length <= max,
      fact: `It has ${plural(length, "item")}.`,
    }));
};

export const order: Check =
  ({ ignoreCase }) =>
  (wanted) => {
    const sequence = sequenceOf(wanted);
    return onItems((items) => {
      const found = clip(items.map((item) => asText(item)).join(", "), 300) || "nothing";
      return hasInOrder(items, sequence, (item, text) => isEqual(item, text, ignoreCase), `It has ${found}`);
    });
  };

import { asText, isJsonObject, tryParseJson, type Json } from "@/lib/core/json";
import { clip, plural } from "@/lib/core/text";
import { listIn } from "./behaviour";
import { hasInOrder, type Check } from "./check";

/** Its selection is the whole check: it fails where that finds nothing. */
export const exists: Check = () => () => () => ({ holds: true, fact: "It is there." });

function itemsIn(subject: Json): Json[] {
  const value = typeof subject === "string" ? (tryParseJson(subject) ?? subject) : subject;
  if (value === null) return [];
  return Array.isArray(value) ? value : isJsonObject(value) ? Object.keys(value) : [value];
}

export const count: Check =
  ({ min = 0, max = Infinity }) =>
  () =>
  (subject) => {
    const { length } = itemsIn(subject);
    return { holds: length >= min && length <= max, fact: `It has ${plural(length, "item")}.` };
  };

export const order: Check = () => (wanted) => {
  const sequence = listIn(wanted);
  return (subject) => {
    const items = itemsIn(subject).map((item) => asText(item));
    return hasInOrder(items, sequence, `It has ${clip(items.join(", "), 300) || "nothing"}`);
  };
};

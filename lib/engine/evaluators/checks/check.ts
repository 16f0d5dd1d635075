import { invalid } from "@/lib/core/errors";
import type { AssertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { asText, type Json } from "@/lib/core/values/json";
import { clip, listOf, quote } from "@/lib/core/values/text";
import type { Rendered } from "../check-templates";
import type { Sample } from "../sample";
import { exactForm } from "../text-forms";

export interface Finding {
  holds: boolean;
  /** What was found, in words that stay true when the check is inverted with `not`. */
  fact: string;
}

/** Why there is nothing to check. `isAbsent` means that the value is certainly absent, not just unreadable. */
export interface Missing {
  lack: string;
  isAbsent?: boolean;
}

/** The output, or the part of it that was selected. */
export interface Selected {
  /** One value, unless a path or a glob found several. */
  values: Json[];
  /** Whether the values come from a path or a pattern that can find several, and so count as a list. */
  isList: boolean;
  /** Some items had nothing at the path. */
  hasGaps?: boolean;
}

export type Test = (subject: Selected, sample: Sample) => Finding | Missing;

/**
 * Given the settings and then the value to look for, gives the test itself. Either step throws an `AppError`
 * for what it cannot use.
 */
export type Check = (config: AssertionConfig) => (wanted: Rendered) => Test;

/** The check must hold for every item or, with `not`, for none. */
export function ofEvery<Item>(
  items: Item[],
  isNegated: boolean | undefined,
  find: (item: Item) => Finding,
): Finding {
  const findings = items.map(find);
  const deciding = findings.find(({ holds }) => holds === !!isNegated);
  return (
    deciding ?? {
      holds: !isNegated,
      fact: clip([...new Set(findings.map(({ fact }) => fact))].join(" "), 300),
    }
  );
}

/** `ofEvery` for the values that a path found. An item with nothing at the path fails. */
export function ofEveryValue(
  { values, hasGaps }: Selected,
  isNegated: boolean | undefined,
  find: (value: Json) => Finding,
): Finding {
  if (hasGaps && !isNegated) return { holds: false, fact: "Some of the items do not have that field." };
  return ofEvery(values, isNegated, find);
}

export const textsOf = ({ items }: Rendered) => items.map((item) => asText(item).trim());

export const allOf = (texts: string[]) => clip(listOf(texts.map(quote)), 300);

export const anyOf = (texts: string[]) => (texts.length > 1 ? `any of ${allOf(texts)}` : allOf(texts));

/** A list, or one text with commas or arrows between its items. */
export function sequenceOf(wanted: Rendered): string[] {
  const isOneText = wanted.items.length === 1 && wanted.items[0] === wanted.whole;
  if (!isOneText || typeof wanted.whole !== "string") return textsOf(wanted);

  const items = wanted.whole.split(/,|\n|->|→/).flatMap((item) => item.trim() || []);
  if (items.length === 0) throw invalid("Enter what to look for, with commas between the items.");
  return items;
}

/** The wanted names of tools or skills. Wildcards are refused: they would match nothing, and so pass with `not`. */
export function namesOf(wanted: Rendered): string[] {
  const names = sequenceOf(wanted);
  const odd = names.find((name) => /[*|[\]{}()]/.test(name));
  if (odd)
    throw invalid(`${quote(odd)} is not a name. Give each name in full, in a list or with commas between.`);
  return names;
}

export function isSameName(a: string, b: string, ignoreCase: boolean | undefined): boolean {
  return exactForm(a, ignoreCase) === exactForm(b, ignoreCase);
}

/** Whether the wanted items occur in order, with any others in between. `found` describes the actual items. */
export function hasInOrder<Item>(
  items: Item[],
  wanted: string[],
  isSame: (item: Item, wanted: string) => boolean,
  found: string,
): Finding {
  let matched = 0;
  for (const item of items) if (matched < wanted.length && isSame(item, wanted[matched] ?? "")) matched++;

  const holds = matched === wanted.length;
  return {
    holds,
    fact: `${found}, which ${holds ? "has" : "does not have"} ${clip(wanted.join(", "), 300)} in that order.`,
  };
}

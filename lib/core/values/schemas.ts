import { z } from "zod";
import { MAX_PAGE_SIZE, PAGE_SIZE } from "../web/paging";

export const id = z.uuid();

/** One line of text that the database can hold. */
export function line(what: string, maxLength = 200) {
  return z
    .string(`Enter ${what}.`)
    .trim()
    .min(1, `Enter ${what}.`)
    .max(maxLength, `Use at most ${maxLength} characters.`)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "Remove the line breaks and control characters.");
}

export const name = line("a name", 100);

export const template = z.string().max(200_000, "Use at most 200,000 characters.");

export function numberBetween(min: number, max: number) {
  const message = `Enter a number from ${min} to ${max}.`;
  return z.number(message).min(min, message).max(max, message);
}

export function integerBetween(min: number, max: number) {
  const message = `Enter a whole number from ${min} to ${max.toLocaleString("en-US")}.`;
  return z.int(message).min(min, message).max(max, message);
}

/** A JSON object or array, or its text, in which long numbers keep every digit. */
export const jsonDocument = z.union([template, z.record(z.string(), z.json()), z.array(z.json())]);

export const pageQuery = z.object({
  search: z.string().max(200).default(""),
  page: z.coerce.number().int().min(1).max(1_000_000).default(1),
});

export const listQuery = pageQuery.extend({
  archived: z.boolean().default(false),
  size: integerBetween(1, MAX_PAGE_SIZE).default(PAGE_SIZE),
  /** Lists only what is older than the row with this id. */
  before: id.optional(),
});

export function areDistinct(items: (string | number)[]): boolean {
  return new Set(items).size === items.length;
}

export const MOST_OPTIONS = 30;

export const choiceOptions = z
  .array(z.strictObject({ label: line("an option", 100), passes: z.boolean().default(false) }))
  .min(2, "Give at least two options.")
  .max(MOST_OPTIONS, `Give at most ${MOST_OPTIONS} options.`)
  .refine((list) => areDistinct(list.map(({ label }) => label.toLowerCase())), "Give each option once.");

export const requestKey = z
  .string()
  .regex(/^[\x20-\x7e]{1,100}$/, "Use 1 to 100 printable ASCII characters.")
  .optional();

export const versionNumber = integerBetween(1, 2 ** 31 - 1);

/** The version that an edit began on or, where it edits a single value, that value. */
export const basedOn = z.string().optional();

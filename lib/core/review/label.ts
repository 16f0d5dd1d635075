import { ERASED } from "../erasure/erased";
import type { Definition } from "../score/scores";
import { formatNumber } from "../values/format";
import { numberInputAdvice, parseNumberInput } from "../values/number-input";
import { listOf, quote } from "../values/text";
import { erasedHighlight, tidyHighlights, type Highlight } from "./highlight";

/** One question of a review's form. Its id is its definition's. */
export interface Field extends Definition {
  id: string;
  /** It joined an open review, so a label may lack its answer. */
  isAdded?: true;
  /** When each option that joined an open review did so, in milliseconds since 1970. */
  addedOptions?: { label: string; at: number }[];
}

export type LabelValue = boolean | number | string | string[];

export interface LabelContent {
  /** By field id. In a draft, a number may still be the text that is being typed. */
  values: Record<string, LabelValue>;
  cannotJudge: boolean;
  note: string;
  corrected: string;
  /** Left out where there are none. */
  highlights?: Highlight[];
}

export type LabelKind = "rating" | "settlement";

export const EMPTY_LABEL: LabelContent = { values: {}, cannotJudge: false, note: "", corrected: "" };

/** Erases what its author wrote, and keeps the answers that are figures. */
export function withoutTexts(content: LabelContent, textFieldIds: ReadonlySet<string>): LabelContent {
  const values = Object.entries(content.values).map(([id, value]) => [
    id,
    textFieldIds.has(id) ? ERASED : value,
  ]);
  const { note, corrected, highlights } = content;
  return {
    ...content,
    values: Object.fromEntries(values),
    note: note && ERASED,
    corrected: corrected && ERASED,
    highlights: highlights?.map(erasedHighlight),
  };
}

/** How many questions and options a form has. They are only ever added, so this tells whether it has changed. */
export const formSize = (fields: Field[]) =>
  fields.flatMap((field) => [field, ...(field.options ?? [])]).length;

export const MAX_LABEL_TEXT = 100_000;

/** How many earlier labels a save may name as seen. */
export const MOST_BASED_ON = 50;

export function optionLabels({ options = [] }: Definition): string[] {
  return options.map(({ label }) => label);
}

type ParsedValue = { value: LabelValue | undefined } | { error: string };

function readNumber({ type, min, max }: Field, given: LabelValue | undefined): ParsedValue {
  const text = typeof given === "string" ? given.trim() : typeof given === "number" ? String(given) : "";
  const value = parseNumberInput(text) ?? NaN;
  if (Number.isNaN(value) && text.includes(",")) return { error: numberInputAdvice(text) };

  const fits = Number.isFinite(value) && value >= (min ?? -Infinity) && value <= (max ?? Infinity);
  if (fits && (type === "decimal" || Number.isInteger(value))) return { value };
  return {
    error: `Enter a ${type === "integer" ? "whole " : ""}number${min === null ? "" : ` from ${min} to ${max}`}.`,
  };
}

/** The value as it is stored, or what is wrong with it. Only text, and a choice of several, may be left empty. */
function readValue(field: Field, given: LabelValue | undefined): ParsedValue {
  const labels = optionLabels(field);
  switch (field.type) {
    case "boolean":
      return typeof given === "boolean" ? { value: given } : { error: "Choose yes or no." };
    case "integer":
    case "decimal":
      return readNumber(field, given);
    case "single_choice":
      return typeof given === "string" && labels.includes(given)
        ? { value: given }
        : { error: `Choose one of ${listOf(labels.map(quote))}.` };
    case "multiple_choice": {
      const chosen = given ?? [];
      const fits = Array.isArray(chosen) && chosen.every((label) => labels.includes(label));
      return fits
        ? { value: labels.filter((label) => chosen.includes(label)) }
        : { error: `Choose among ${listOf(labels.map(quote))}.` };
    }
    case "text":
      return given === undefined || typeof given === "string"
        ? { value: given || undefined }
        : { error: "Enter text." };
  }
}

/** A label as it is stored, and an error for each field that keeps it from being saved. */
export function readLabel(
  fields: Field[],
  given: LabelContent,
): { content: LabelContent; errors: Record<string, string> } {
  const values: LabelContent["values"] = {};
  const errors: Record<string, string> = {};

  // "Can't judge" withdraws the scores, but not what was written.
  for (const field of fields.filter(({ type }) => !given.cannotJudge || type === "text")) {
    const reading = readValue(field, given.values[field.id]);
    if ("error" in reading) errors[field.id] = reading.error;
    else if (reading.value !== undefined) values[field.id] = reading.value;
  }
  const { cannotJudge, note, corrected } = given;
  const highlights = tidyHighlights(given.highlights ?? []);
  return {
    content: { values, cannotJudge, note, corrected, ...(highlights.length > 0 && { highlights }) },
    errors,
  };
}

/** Leaves out the added questions that a label does not answer, since its author may never have seen them. */
export function askedOf(fields: Field[], { values }: Pick<LabelContent, "values">): Field[] {
  return fields.filter(({ id, isAdded }) => !isAdded || values[id] !== undefined);
}

export function formatValue(value: LabelValue): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return formatNumber(value);
  return typeof value === "string" ? value : value.join(", ") || "None";
}

export function describeLabel(fields: Field[], { values, cannotJudge }: LabelContent): string {
  if (cannotJudge) return "Can't judge";

  const scored = fields.filter(({ type }) => type !== "text");
  const given = (scored.length > 0 ? scored : fields).flatMap(({ id }) =>
    values[id] === undefined ? [] : [formatValue(values[id])],
  );
  return given.join(" · ");
}

const MOST_STEPS = 11;

/** The values of a short scale, which are chosen rather than typed. */
export function stepsOf({ type, min, max }: Definition): number[] | null {
  if (type !== "integer" || min === null || max === null || max - min >= MOST_STEPS) return null;
  return Array.from({ length: max - min + 1 }, (_, index) => min + index);
}

import type { LayoutChoices } from "@/lib/core/dataset/import";
import { asText, own, type Json, type JsonObject } from "@/lib/core/values/json";

export interface Row {
  /** Where the row is in its file, as in "line 3". */
  place: string;
  /** Set if the file has lines that an editor can go to. */
  line?: number;
  values: JsonObject;
  /** From YAML: the same values with each scalar as the text that was typed. */
  texts?: JsonObject;
}

/** What every file format is read into. */
export interface Table {
  columns: string[];
  rows: Row[];
  /** What was skipped, to be shown in the preview. */
  notes: string[];
}

/** A file whose sheets and top rows are known, even if it cannot be read as it is laid out. */
export interface OpenFile {
  /** Only for CSV, TSV and XLSX. */
  choices?: LayoutChoices;
  read(): Table;
}

export const onLine = (row: Row, line: number): Row => ({ ...row, place: `line ${line}`, line });

export function cellAt(row: Row, column: string | undefined): Json | undefined {
  return column === undefined ? undefined : own(row.values, column);
}

/** A cell that is compared as text, such as an id or an answer, where YAML's `True` is the word. */
export function comparedCellAt(row: Row, column: string | undefined): Json | undefined {
  const value = cellAt(row, column);
  const text = row.texts && column !== undefined ? own(row.texts, column) : undefined;
  const asTyped = (item: Json, typed: Json | undefined) =>
    typeof typed === "string" && typed !== asText(item) ? typed : item;

  if (Array.isArray(value) && Array.isArray(text))
    return value.map((item, index) => asTyped(item, text[index]));
  return value === undefined ? undefined : asTyped(value, text);
}

export function isBlank(value: Json | undefined): value is undefined | null | "" {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

/** Formats a date as `2025-03-31`, or `2025-03-31 09:30:00`. */
export function dateText(date: Date): string {
  return date
    .toISOString()
    .replace(/(T00:00:00\.000|\.000)?Z$/, "")
    .replace("T", " ");
}

const BOOLEAN_WORDS = new Map([
  ...["true", "yes", "pass", "1"].map((word) => [word, true] as const),
  ...["false", "no", "fail", "0"].map((word) => [word, false] as const),
]);

/** Undefined for anything that is not a yes or a no. */
export function booleanOf(text: string): boolean | undefined {
  return BOOLEAN_WORDS.get(text.trim().toLowerCase());
}

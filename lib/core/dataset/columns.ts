import type { Case } from "../case/cases";
import { own, type Json } from "../values/json";

export const PARTS = ["input", "metadata", "spec"] as const;

export type Part = (typeof PARTS)[number];

/** `expected`, or a part and one of its fields, as in `input.question`. */
export type Column = string;

export function splitColumn(column: Column): { part: Part; field: string } | null {
  const part = PARTS.find((candidate) => column.startsWith(`${candidate}.`));
  return part ? { part, field: column.slice(part.length + 1) } : null;
}

export function columnTitle(column: Column): string {
  return splitColumn(column)?.field ?? column;
}

export function fieldsIn(columns: readonly Column[], part: Part): string[] {
  return columns.filter((column) => splitColumn(column)?.part === part).map(columnTitle);
}

export function columnsOf(item: Case): Column[] {
  const fields = PARTS.flatMap((part) => Object.keys(item[part]).map((field) => `${part}.${field}`));
  return item.expected === undefined ? fields : [...fields, "expected"];
}

/** Inputs, then `expected`, then the rest, each in the order given. */
export function orderColumns(columns: Iterable<Column>): Column[] {
  const rank = (column: Column) =>
    ["input", undefined, "metadata", "spec"].indexOf(splitColumn(column)?.part);
  return [...new Set(columns)].sort((a, b) => rank(a) - rank(b));
}

export function valueAt(item: Case, column: Column): Json | undefined {
  const at = splitColumn(column);
  return at ? own(item[at.part], at.field) : item.expected;
}

/** An undefined value removes the field. */
export function withValue(item: Case, column: Column, value: Json | undefined): Case {
  const at = splitColumn(column);
  if (!at) return { ...item, expected: value };

  const fields = new Map(Object.entries(item[at.part]));
  if (value === undefined) fields.delete(at.field);
  else fields.set(at.field, value);
  return { ...item, [at.part]: Object.fromEntries(fields) };
}

/** Each column's new name, or null to remove it. They apply together, so two columns can swap names. */
export type Renames = [from: Column, to: Column | null][];

export function renamed(column: Column, renames: Renames): Column | null {
  const rename = renames.find(([from]) => from === column);
  return rename ? rename[1] : column;
}

export function withRenames(item: Case, renames: Renames): Case {
  const blank: Case = { id: item.id, input: {}, metadata: {}, spec: {} };
  return columnsOf(item).reduce((result, column) => {
    const target = renamed(column, renames);
    return target === null ? result : withValue(result, target, valueAt(item, column));
  }, blank);
}

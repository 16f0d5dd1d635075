import type { Case } from "../case/cases";
import { asText } from "../values/json";
import { quote, storable } from "../values/text";
import { columnsOf, columnTitle, valueAt, type Column } from "./columns";

export const OPERATORS = {
  contains: "contains",
  equals: "is",
  empty: "is empty",
  filled: "is not empty",
} as const;

export interface Condition {
  column: Column;
  operator: keyof typeof OPERATORS;
  value: string;
}

export interface CaseFilter {
  search: string;
  conditions: Condition[];
}

export function foldForSearch(text: string): string {
  return storable(text).normalize("NFC").toLowerCase();
}

/** What a search looks through: the id and every value, but no field's name. */
export function searchTextOf(item: Case): string {
  return foldForSearch(
    [item.id, ...columnsOf(item).map((column) => asText(valueAt(item, column)))].join("\n"),
  );
}

export function meetsCondition(item: Case, { column, operator, value }: Condition): boolean {
  const text = foldForSearch(asText(valueAt(item, column) ?? "")).trim();
  if (operator === "empty" || operator === "filled") return (text === "") === (operator === "empty");
  return operator === "equals"
    ? text === foldForSearch(value).trim()
    : text.includes(foldForSearch(value).trim());
}

export function takesValue(operator: Condition["operator"]): boolean {
  return operator === "contains" || operator === "equals";
}

export function describeCondition({ column, operator, value }: Condition): string {
  return `${columnTitle(column)} ${OPERATORS[operator]}${takesValue(operator) ? ` ${quote(value)}` : ""}`;
}

export function describeFilter({ search, conditions }: CaseFilter): string {
  return [...(search.trim() ? [`matches ${quote(search)}`] : []), ...conditions.map(describeCondition)].join(
    ", and ",
  );
}

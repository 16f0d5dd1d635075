import { CASE_SPEC } from "@/lib/core/case-spec";
import { splitColumn } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { isJsonObject } from "@/lib/core/json";
import { COLUMN_ROLES, SINGLE_ROLES, type ColumnMapping, type ColumnRole } from "@/lib/core/schemas/import";
import { columnKey, listOf, quote } from "@/lib/core/text";
import { cellAt, findColumn, type Table } from "./table";

/** In order of preference. */
const EXPECTED = [
  "expected",
  "expected_output",
  "expected_answer",
  "ground_truth",
  "reference",
  "ideal",
  "answer",
];

const METADATA = [...EXPECTED, "metadata", "tags"];

export const SPEC_KEYS = Object.keys(CASE_SPEC.shape);

/** Names that mark a row as the header. */
export const KNOWN_COLUMNS = new Set(
  ["id", "input", "question", "prompt", "query", "output", "rater", ...METADATA, ...SPEC_KEYS].map(columnKey),
);

export function defaultRole(column: string, columns: readonly string[], inCaseForm = false): ColumnRole {
  const prefixed = splitColumn(column);
  if (prefixed) return prefixed.part;

  if (columnKey(column) === "id") return "id";
  if (column === findColumn(columns, EXPECTED)) return "expected";
  if (findColumn([column], METADATA)) return "metadata";
  if (findColumn([column], SPEC_KEYS) || (inCaseForm && column === "spec")) return "spec";
  // Beside a ready-made `input`, other fields are notes about the case, and the agent must not see them.
  return inCaseForm && columnKey(column) !== "input" ? "metadata" : "input";
}

/** Every column's role: the chosen one, or else the one that its name suggests. */
export function resolveMapping(table: Table, chosen: ColumnMapping = []): ColumnMapping {
  const roles = new Map(chosen);
  const input = findColumn(table.columns, ["input"]);
  const inCaseForm = table.rows.some((row) => isJsonObject(cellAt(row, input)));
  const taken = new Set<ColumnRole>(
    chosen.map(([, role]) => role).filter((role) => SINGLE_ROLES.includes(role)),
  );

  return table.columns.map((column) => {
    const suggested = defaultRole(column, table.columns, inCaseForm);
    return [column, roles.get(column) ?? (taken.has(suggested) ? "metadata" : suggested)];
  });
}

export function columnsWith(mapping: ColumnMapping, wanted: ColumnRole): string[] {
  return mapping.filter(([, role]) => role === wanted).map(([column]) => column);
}

export function checkMapping(mapping: ColumnMapping): void {
  for (const role of SINGLE_ROLES) {
    const columns = columnsWith(mapping, role);
    if (columns.length > 1) {
      throw invalid(`Only one column can be ${COLUMN_ROLES[role]}, but ${listOf(columns.map(quote))} are.`);
    }
  }
  if (columnsWith(mapping, "input").length === 0) {
    throw invalid("No column is an input, so an agent would have nothing to answer.");
  }
}

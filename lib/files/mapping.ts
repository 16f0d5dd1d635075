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
  "correct_answer",
  "best_answer",
  "gold",
  "canonical_solution",
  "gold_answer",
  "reference_answer",
  "correct_answers",
  "answer_key",
  "expected_result",
  "expected_response",
  "ground_truths",
];

/** These give the answer away, without being it. */
const TELLTALES = ["incorrect_answers", "best_incorrect_answer", "target_scores"];

const METADATA = [...EXPECTED, ...TELLTALES, "metadata", "tags"];

/** In order of preference: those that may hold a list of chat messages. */
export const CHAT_COLUMNS = ["messages", "conversations", "conversation", "contents", "input"];

/** What pandas calls its row numbers, in Parquet and in a file that it has read and saved again. */
const PANDAS_INDEX = /^(__index_level_\d+__|Unnamed: 0(\.\d+)?)$/;

/** Elsewhere `target` may be an input, such as the language to translate into. */
function targetNames(columns: readonly string[]): string[] {
  const beside = (names: string[], answers: string[]) => (findColumn(columns, names) ? answers : []);
  const targets = beside(["input", "inputs"], ["target", "targets"]);
  if (findColumn(columns, [...EXPECTED, ...targets])) return targets;
  // As LangSmith, Alpaca and SQuAD have them. Beside an answer, `answers` would be its choices.
  return [...beside(["inputs"], ["outputs"]), ...beside(["instruction"], ["output"]), "answers"];
}

export function findExpected(columns: readonly string[]): string | undefined {
  return findColumn(columns, [...EXPECTED, ...targetNames(columns)]);
}

/** Whether the file's `input` is an object of fields, as in an export. */
export function isInCaseForm(table: Table): boolean {
  const input = findColumn(table.columns, ["input"]);
  return table.rows.some((row) => isJsonObject(cellAt(row, input)));
}

export const SPEC_KEYS = Object.keys(CASE_SPEC.shape);

/** Names that mark a row as the header. */
export const KNOWN_COLUMNS = new Set(
  [
    "id",
    "input",
    "question",
    "prompt",
    "query",
    "output",
    "rater",
    "messages",
    "conversations",
    ...METADATA,
    ...SPEC_KEYS,
  ].map(columnKey),
);

export function defaultRole(column: string, columns: readonly string[], inCaseForm = false): ColumnRole {
  const prefixed = splitColumn(column);
  if (prefixed) return prefixed.part;

  if (columnKey(column) === "id") return "id";
  if (PANDAS_INDEX.test(column)) return "ignore";
  if (column === findExpected(columns)) return "expected";
  if (findColumn([column], [...METADATA, ...targetNames(columns)])) return "metadata";
  if (findColumn([column], SPEC_KEYS) || (inCaseForm && column === "spec")) return "spec";
  // Beside a ready-made `input`, other fields are notes about the case, and the agent must not see them.
  return inCaseForm && columnKey(column) !== "input" ? "metadata" : "input";
}

/** Every column's role: the chosen one, or else the one that its name suggests. */
export function resolveMapping(table: Table, chosen: ColumnMapping = []): ColumnMapping {
  const roles = new Map(chosen);
  const inCaseForm = isInCaseForm(table);
  // Where `answer` is chosen as something else, the next such name is the expected answer.
  const unclaimed = table.columns.filter((column) => !roles.has(column) || !findExpected([column]));
  const taken = new Set<ColumnRole>(
    chosen.map(([, role]) => role).filter((role) => SINGLE_ROLES.includes(role)),
  );

  return table.columns.map((column) => {
    const suggested = defaultRole(column, unclaimed, inCaseForm);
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
}

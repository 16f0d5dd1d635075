// What a column's name says about its use, in a file or in a pasted header.
import { CASE_SPEC } from "../case/spec";
import { columnKey } from "../values/text";
import { splitColumn } from "./columns";
import type { ColumnRole } from "./import";

/** Finds the column whose name comes first in `names`. */
export function findColumn(columns: readonly string[], names: readonly string[]): string | undefined {
  return names
    .map((name) => columns.find((column) => columnKey(column) === columnKey(name)))
    .find((column) => column !== undefined);
}

/** Names for the expected answer's column, in order of preference. */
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

/** Columns that are not the expected answer but would give it away. */
const TELLTALES = ["incorrect_answers", "best_incorrect_answer", "target_scores"];

const METADATA = [...EXPECTED, ...TELLTALES, "metadata", "tags"];

/** What pandas calls its row numbers, in Parquet and in a file that it has read and saved again. */
const PANDAS_INDEX = /^(__index_level_\d+__|Unnamed: 0(\.\d+)?)$/;

/**
 * Names that mean the expected answer only beside certain columns. Elsewhere `target` may be an input, such as a
 * language.
 */
function targetNames(columns: readonly string[]): string[] {
  const beside = (names: string[], answers: string[]) => (findColumn(columns, names) ? answers : []);
  const targets = beside(["input", "inputs"], ["target", "targets"]);
  if (findColumn(columns, [...EXPECTED, ...targets])) return targets;
  // The column pairs of LangSmith, Alpaca and SQuAD. Beside `answer`, a column `answers` would be its choices.
  return [...beside(["inputs"], ["outputs"]), ...beside(["instruction"], ["output"]), "answers"];
}

export function findExpected(columns: readonly string[]): string | undefined {
  return findColumn(columns, [...EXPECTED, ...targetNames(columns)]);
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

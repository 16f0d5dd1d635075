import type { Case } from "@/lib/core/case/cases";
import { findColumn } from "@/lib/core/dataset/column-names";
import type { ColumnMapping } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { columnKey } from "@/lib/core/values/text";
import { casesFromTable } from "./cases";
import { withConversations } from "./chat";
import { columnsWith, resolveMapping } from "./mapping";
import { outputAt, type RecordedFile } from "./recorded";
import { cellAt, isBlank, type Table } from "./table";

// A file of production questions with their answers, where a column called "answer" is what the app said.

const OUTPUT = ["output", "response", "reply", "completion", "llm_answer", "answer"];

const CONTEXT = ["context", "contexts", "retrieved_context", "passages", "sources"];

const QUESTION = ["input", "question", "prompt", "query", "message", "messages", "turns"];

/** Columns that say who answered, or how well. They would tell reviewers what a blind review keeps from them. */
const ABOUT_THE_ANSWER =
  /^(llm|ai|response|request)?(model|provider|agent|bot|engine|deployment|variant|arm|experiment|version|promptversion|score|rating|grade|label|feedback|verdict)(name|id|version|used)?$|^llm$/;

/** A file's table, in which the last message of a conversation is the answer. */
export function answerTable(table: Table): Table {
  return withConversations(table, findColumn(table.columns, OUTPUT) === undefined ? "output" : undefined);
}

export function resolveAnswerMapping(table: Table, chosen?: ColumnMapping): ColumnMapping {
  if (chosen) return resolveMapping(table, chosen);

  const [output, context, question] = [OUTPUT, CONTEXT, QUESTION].map((names) =>
    findColumn(table.columns, names),
  );
  const given: ColumnMapping = [];
  if (output !== undefined) given.push([output, "output"]);
  if (context !== undefined) given.push([context, "context"]);

  const mapping = resolveMapping(table, given);
  const inputs = columnsWith(mapping, "input");
  // A log's other columns, such as the model's name, would be shown to reviewers as part of the question.
  const asked =
    question === undefined
      ? inputs.filter((column) => !ABOUT_THE_ANSWER.test(columnKey(column)))
      : [question];
  if (asked.length === 0) return mapping;

  return mapping.map(([column, role]) => [
    column,
    role === "input" && !asked.includes(column) ? "metadata" : role,
  ]);
}

export function answersFromTable(
  table: Table,
  mapping: ColumnMapping,
): { cases: Case[]; rows: RecordedFile["rows"] } {
  const [output] = columnsWith(mapping, "output");
  const [context] = columnsWith(mapping, "context");
  // People ask the same thing twice, so without an id column each row is numbered.
  const { cases } = casesFromTable(table, mapping, { idAt: (index) => `row-${index + 1}` });
  if (!table.rows.some((row) => (cellAt(row, output) ?? null) !== null))
    throw invalid("Choose the column that holds the answers.");

  const rows = table.rows.map((row, index) => ({
    caseId: cases[index]?.id ?? "",
    repetition: 1,
    recording: {
      output: outputAt(row, output),
      context: isBlank(cellAt(row, context)) ? undefined : cellAt(row, context),
      scores: {},
    },
  }));
  return { cases, rows };
}

// A chat file has a whole conversation in one field, with the answer that the agent must not see.
import { isMessage, readMessages, type Message } from "@/lib/core/case/chat-messages";
import { findColumn } from "@/lib/core/dataset/column-names";
import { invalid } from "@/lib/core/errors";
import { tryParseJson, tryParseTypedJson, type Json, type JsonObject } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { CHAT_COLUMNS, isInCaseForm } from "./mapping";
import { cellAt, isBlank, type Row, type Table } from "./table";

const TURNS = "turns";

/** The columns for the last message, if the file has its own answer, and for that message's tool calls. */
const LAST_ANSWER = "metadata.last_answer";
const LAST_CALLS = "metadata.tool_calls";

/** What pandas writes into CSV for a list of messages. */
const PYTHON_MESSAGES = /^\[\{'(role|content|from|value)':/;

/** A list, or a sheet's cell that holds one. */
function listIn(cell: Json | undefined): Json[] | undefined {
  const value = typeof cell === "string" && /^\s*\[/.test(cell) ? tryParseTypedJson(cell) : cell;
  return Array.isArray(value) ? value : undefined;
}

export function holdsChat(row: Row, column: string): boolean {
  const cell = cellAt(row, column);
  if (typeof cell === "string" && PYTHON_MESSAGES.test(cell))
    throw invalid(
      `On ${row.place}, ${quote(column)} holds messages as Python prints them. Save the file as JSONL or Parquet.`,
    );
  return !!listIn(cell)?.some(isMessage);
}

function messagesAt(row: Row, column: string): Message[] {
  const cell = cellAt(row, column);
  if (isBlank(cell)) throw invalid(`On ${row.place}, ${quote(column)} is empty.`);

  const isBroken = typeof cell === "string" && /^\s*\[\s*\{/.test(cell) && !listIn(cell);
  const read = isBroken ? { fault: "the list is not valid JSON" } : readMessages(listIn(cell) ?? [cell]);
  if ("fault" in read) throw invalid(`In ${quote(column)} on ${row.place}, ${read.fault}.`);
  return read.messages;
}

/** Splits off the assistant's final answer and tool calls from the messages before them. */
function splitAnswer(messages: Message[]) {
  const start = messages.findLastIndex(({ role }) => role !== "assistant") + 1;
  const last = messages.slice(start).filter((message) => message.role === "assistant");
  const calls = last
    .flatMap((message) => message.tool_calls ?? [])
    .map(({ function: call }) => ({
      name: call.name,
      arguments: tryParseJson(call.arguments) ?? call.arguments,
    }));
  const text = last.flatMap(({ content }) => content || []).join("\n");
  return { turns: messages.slice(0, start), text: last.length > 0 ? text : undefined, calls };
}

/**
 * Splits a table's column of messages, if it has one, into `turns` and the assistant's last answer. Omit
 * `answerColumn` if the file has its own. A column in `chosen` already has a role, and stays as it is.
 */
export function withConversations(table: Table, answerColumn = LAST_ANSWER, chosen: string[] = []): Table {
  if (table.columns.includes(TURNS) || isInCaseForm(table)) return table;
  const source = CHAT_COLUMNS.flatMap((name) => findColumn(table.columns, [name]) ?? []).find(
    (column) => !chosen.includes(column) && table.rows.some((row) => holdsChat(row, column)),
  );
  if (source === undefined) return table;

  const rows = table.rows.map((row): Row => {
    const { turns, text, calls } = splitAnswer(messagesAt(row, source));
    const { [source]: _, ...others } = row.values;
    const values: JsonObject = { ...others, [TURNS]: turns };
    if (text !== undefined) values[answerColumn] = text === "" && calls.length > 0 ? calls : text;
    if (text && calls.length > 0) values[LAST_CALLS] = calls;
    return { ...row, values };
  });

  const added = [answerColumn, LAST_CALLS].filter((column) => rows.some((row) => column in row.values));
  const ending = added.includes(answerColumn)
    ? `, and the assistant's last message as ${quote(answerColumn)}`
    : "";
  return {
    columns: [
      ...new Set(table.columns.flatMap((column) => (column === source ? [TURNS, ...added] : column))),
    ],
    rows,
    notes: [
      ...table.notes,
      `${quote(source)} holds conversations. Each was read as ${quote(TURNS)}${ending}.`,
    ],
  };
}

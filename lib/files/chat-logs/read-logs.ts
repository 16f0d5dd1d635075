// Reads a table of chat logs: in each row a conversation, or a question with its answer.
import { columnTitle } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { feedbackInput, type Feedback } from "@/lib/core/production/feedback";
import {
  LOG_ROLES,
  SINGLE_LOG_ROLES,
  type LogMapping,
  type LogRole,
} from "@/lib/core/production/log-columns";
import { lastWords, nameResults, requestMessages, sinceLastQuestion } from "@/lib/core/production/messages";
import { structured } from "@/lib/core/production/values";
import { said, type TraceMessage } from "@/lib/core/trace/spans";
import { toolCallsIn } from "@/lib/core/trace/tool-call";
import { asText, isJsonObject, stringifyJson, type Json, type JsonObject } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { hashOf } from "../content-hash";
import { mapInTurns } from "../in-turns";
import { checkSingleRoles, columnsWith } from "../mapping";
import { outputAt } from "../recorded";
import { rowId } from "../row-id";
import { cellAt, isBlank, type Row, type Table } from "../table";
import { feedbackReader, isMissing } from "./cells";
import { feedbackCells, FORMS } from "./columns";

/** What makes a row the trace that it is. */
interface Exchange
  extends
    Partial<Record<"user" | "session" | "model" | "service" | "version" | "environment", string>>,
    Partial<Record<keyof typeof FORMS, number>> {
  id?: string;
  messages: TraceMessage[];
  /** Set where the question is more than one text, or the answer is not text. */
  fields?: JsonObject;
  output?: Json;
  context?: Json;
  expected?: Json;
  areToolsKnown: boolean;
}

export interface ChatLog extends Exchange {
  /** The row's id or, where it has none, `row-1`, `row-2` and so on. */
  id: string;
  /** The row's number, where it has no id. */
  row?: number;
  /** Made from the exchange, so that a row is the same trace at any place in any file, whatever its feedback and metadata. */
  traceId: string;
  metadata: [name: string, value: Json][];
  feedback: Feedback[];
}

const filled = (row: Row, columns: string[]) =>
  columns.flatMap((column): [string, Json][] => {
    const cell = cellAt(row, column);
    return isBlank(cell) ? [] : [[column, cell]];
  });

function conversationAt(row: Row, column: string): TraceMessage[] {
  const cell = cellAt(row, column);
  if (isBlank(cell)) throw invalid(`On ${row.place}, ${quote(column)} is empty.`);
  // A sheet's cell holds the list as text.
  const list = structured(typeof cell === "string" ? cell : stringifyJson(cell));
  const isText = typeof list === "string" && !/^\s*\[\s*\{/.test(list);
  const messages = isText ? said("user", list) : requestMessages(list);
  if (!messages?.length) throw invalid(`On ${row.place}, ${quote(column)} is not a list of messages.`);
  return nameResults(messages);
}

function questionAt(row: Row, columns: string[]): { text: string; fields?: JsonObject } | undefined {
  const given = filled(row, columns).flatMap(([column, cell]): [string, Json][] =>
    columns.length === 1 && isJsonObject(cell) ? Object.entries(cell) : [[columnTitle(column), cell]],
  );
  const [first] = given;
  if (!first) return undefined;
  if (given.length === 1 && columns.length === 1) return { text: asText(first[1]) };
  return {
    text: given.map(([name, value]) => `${name}: ${asText(value)}`).join("\n"),
    fields: Object.fromEntries(given),
  };
}

function toolUseAt(row: Row, column: string | undefined): TraceMessage[] {
  const cell = cellAt(row, column);
  if (column === undefined || isBlank(cell)) return [];
  const refuse = () => {
    throw invalid(`On ${row.place}, ${quote(column)} is not a list of tool calls.`);
  };
  const list = structured(cell);
  return toolCallsIn(Array.isArray(list) ? list : refuse(), refuse).flatMap(
    ({ name, arguments: given, result }, index) => {
      const call = { name, callId: `call_${index + 1}` };
      return [
        ...said("assistant", { type: "tool_call", ...call, text: asText(given) }),
        ...(result === undefined ? [] : said("tool", { type: "tool_result", ...call, text: asText(result) })),
      ];
    },
  );
}

function exchangeReader(mapping: LogMapping) {
  const columns = new Map(mapping.map(([column, role]) => [role, column]));
  const chat = columns.get("messages");
  const inputs = columnsWith(mapping, "input");

  return (row: Row): Exchange => {
    function valueOf(role: LogRole) {
      const value = outputAt(row, columns.get(role));
      return isBlank(value) ? undefined : value;
    }
    function textOf(role: LogRole) {
      const value = valueOf(role);
      return value === undefined ? undefined : asText(value).trim();
    }
    function figureOf(role: keyof typeof FORMS) {
      const value = valueOf(role);
      if (value === undefined || isMissing(value)) return undefined;
      const figure = FORMS[role].read(value);
      if (figure === undefined)
        throw invalid(
          `On ${row.place}, ${quote(asText(value))} in ${quote(columns.get(role) ?? "")} is not ${FORMS[role].words}.`,
        );
      return figure;
    }

    const question = questionAt(row, inputs);
    const output = valueOf("output");
    if (!question && chat === undefined) throw invalid(`There is no question on ${row.place}.`);
    const asked = [
      ...(chat === undefined ? [] : conversationAt(row, chat)),
      ...(question ? said("user", question.text) : []),
    ];
    const isAnswerNew =
      output !== undefined && asText(output) !== lastWords(sinceLastQuestion(asked), "assistant");

    return {
      id: rowId(row, columns.get("id")),
      messages: [
        ...asked,
        ...toolUseAt(row, columns.get("toolCalls")),
        ...(isAnswerNew ? said("assistant", asText(output)) : []),
      ],
      fields: question?.fields,
      output: typeof output === "string" ? undefined : output,
      context: valueOf("context"),
      expected: valueOf("expected"),
      areToolsKnown: chat !== undefined || columns.has("toolCalls"),
      user: textOf("user"),
      session: textOf("session"),
      model: textOf("model"),
      service: textOf("service"),
      version: textOf("version"),
      environment: textOf("environment"),
      time: figureOf("time"),
      latency: figureOf("latency"),
      inputTokens: figureOf("inputTokens"),
      outputTokens: figureOf("outputTokens"),
    };
  };
}

/** A comment goes with the first feedback of its row, and is feedback itself where the row has no other. */
function feedbackCollector(table: Table, mapping: LogMapping) {
  const columns = columnsWith(mapping, "feedback");
  const readers = new Map(columns.map((column) => [column, feedbackReader(feedbackCells(table, column))]));
  const comments = columnsWith(mapping, "comment");

  return (row: Row, traceId: string): Feedback[] => {
    const given = filled(row, columns)
      .filter(([, cell]) => !isMissing(cell))
      .map(([name, cell]) => ({ name, value: readers.get(name)?.(cell) }));
    const [comment] = filled(row, comments).map(([name, cell]) => ({ name, value: asText(cell) }));
    return (given.length === 0 && comment ? [comment] : given).map((item, index) => {
      const read = feedbackInput.safeParse({
        traceId,
        ...item,
        comment: index === 0 && item !== comment ? comment?.value : undefined,
      });
      if (read.success) return read.data;
      throw invalid(
        `On ${row.place}, ${quote(item.name)} cannot be feedback. ${read.error.issues[0]?.message}`,
      );
    });
  };
}

export async function logsFromTable(table: Table, mapping: LogMapping): Promise<ChatLog[]> {
  if (table.rows.length === 0)
    throw invalid("The file has no rows. Put a conversation, or a question and its answer, on each.");
  checkSingleRoles(mapping, SINGLE_LOG_ROLES, LOG_ROLES);
  const hasRole = (role: LogRole) => columnsWith(mapping, role).length > 0;
  if (!hasRole("messages") && !hasRole("input"))
    throw invalid("Choose the column that holds the messages or the questions.");

  const exchangeAt = exchangeReader(mapping);
  const feedbackAt = feedbackCollector(table, mapping);
  const metadata = columnsWith(mapping, "metadata");
  const places = new Map<string, string>();
  const copies = new Map<string, number>();
  const logs = await mapInTurns(table.rows.entries(), ([index, row]): ChatLog => {
    const exchange = exchangeAt(row);
    const id = exchange.id ?? `row-${index + 1}`;
    const earlier = places.get(id);
    if (earlier)
      throw invalid(
        `The id ${quote(id)} is on both ${earlier} and ${row.place}. If it names a conversation, use that column as the Session.`,
      );
    places.set(id, row.place);

    // Two users may ask the same and get the same answer, and each is a trace.
    const content = hashOf(stringifyJson(exchange));
    const copy = copies.get(content) ?? 0;
    copies.set(content, copy + 1);
    const traceId = (copy === 0 ? content : hashOf(`${content} ${copy}`)).slice(0, 32);
    return {
      ...exchange,
      id,
      traceId,
      row: exchange.id === undefined ? index + 1 : undefined,
      metadata: filled(row, metadata),
      feedback: feedbackAt(row, traceId),
    };
  });

  if (!logs.some(({ messages }) => messages.some(({ role }) => role === "assistant")))
    throw invalid("Choose the column that holds the answers.");
  return logs;
}

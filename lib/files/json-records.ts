import { DATASET_FORMAT } from "@/lib/core/dataset/formats";
import { MAX_DEPTH, MAX_ROWS, TOO_MANY_ROWS } from "@/lib/core/dataset/import";
import { invalid, messageOf } from "@/lib/core/errors";
import {
  isDeeperThan,
  isJsonObject,
  parseTypedJson,
  tryParseJson,
  type Json,
  type JsonObject,
} from "@/lib/core/values/json";
import { capitalized, listOf, quote } from "@/lib/core/values/text";
import type { Row, Table } from "./table";

const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

export function readJsonLines(text: string): Table {
  return text.trimStart().startsWith("[") ? readDocument(text) : readLines(text);
}

/** A list of objects, or an object that holds one such list. */
export function readJson(text: string): Table {
  // Many tools give a file of JSON lines the ending .json.
  const [firstLine = ""] = text.trimStart().split("\n", 1);
  const isLines = firstLine.trim() !== text.trim() && isJsonObject(tryParseJson(firstLine));
  return isLines || text.trim() === "" ? readLines(text) : readDocument(text);
}

function readLines(text: string): Table {
  const lines = text.split(/\r\n?|\n/);
  if (lines.filter((line) => line.trim() !== "").length > MAX_ROWS) throw invalid(TOO_MANY_ROWS);

  const rows = lines.flatMap((line, index) => {
    return line.trim() === "" ? [] : [rowOf(parseAt(line, index + 1), `line ${index + 1}`, index + 1)];
  });
  return tableOf(rows, []);
}

function readDocument(text: string): Table {
  return tableOfDocument(parseAt(text));
}

/** `texts` is a YAML document with its scalars as they were typed. */
export function tableOfDocument(document: Json, texts?: Json): Table {
  const { records, notes } = findRecords(document);
  const typed = texts === undefined ? [] : findRecords(texts).records;
  const rows = records.map((record, index) => ({
    ...rowOf(record, `record ${index + 1}`),
    texts: typed[index] as JsonObject | undefined,
  }));
  return tableOf(rows, notes);
}

function findRecords(document: Json): { records: Json[]; notes: string[] } {
  if (Array.isArray(document)) return { records: document, notes: [] };

  const fields = isJsonObject(document) ? document : {};
  const { format } = fields;
  if (typeof format === "string" && format.startsWith("assay.") && format !== DATASET_FORMAT) {
    throw invalid(`The file's format is ${quote(format)}, and this release imports only ${DATASET_FORMAT}.`);
  }

  const all = Object.entries(fields).flatMap(([key, value]) =>
    Array.isArray(value) && value.every(isJsonObject) ? [{ key, records: value }] : [],
  );
  const lists = all.length > 1 ? all.filter(({ records }) => records.length > 0) : all;
  const [list] = lists;
  if (list && lists.length === 1) {
    return {
      records: list.records,
      notes: format === DATASET_FORMAT ? [] : [`The records were read from the list ${quote(list.key)}.`],
    };
  }
  throw invalid(
    list
      ? `The file holds several lists: ${listOf(lists.map(({ key }) => quote(key)))}. Keep the one to import.`
      : "The file must hold a list of objects, one for each row.",
  );
}

/** Parses JSON, and reports an error with its line number. */
export function parseAt(text: string, firstLine = 1): Json {
  try {
    return parseTypedJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw invalid(`Line ${firstLine} ${TOO_DEEP}.`);

    const [, reason = messageOf(error), position = 0] =
      /^(.*) at position (\d+)/s.exec(messageOf(error)) ?? [];
    const line = firstLine + text.slice(0, Number(position)).split("\n").length - 1;
    throw invalid(`Line ${line} is not valid JSON: ${reason}.`);
  }
}

function rowOf(values: Json, place: string, line?: number): Row {
  if (!isJsonObject(values)) throw invalid(`${capitalized(place)} is not an object with named fields.`);
  return checkDepth({ place, line, values });
}

export function checkDepth(row: Row): Row {
  if (isDeeperThan(row.values, MAX_DEPTH)) throw invalid(`${capitalized(row.place)} ${TOO_DEEP}.`);
  return row;
}

function tableOf(rows: Row[], notes: string[]): Table {
  return {
    columns: [...new Set(rows.flatMap((row) => Object.keys(row.values)))],
    rows,
    notes,
  };
}

import Papa from "papaparse";
import { asText, stringifyJson, type Json } from "@/lib/core/values/json";
import { guard } from "./formula-guard";
import { writeXlsx } from "./write-xlsx";

const CONTENT_TYPES = {
  csv: "text/csv; charset=utf-8",
  tsv: "text/tab-separated-values; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  json: "application/json",
  jsonl: "application/jsonl; charset=utf-8",
  yaml: "application/yaml",
};

export function mediaTypes(...formats: (keyof typeof CONTENT_TYPES)[]): string[] {
  return formats.map((format) => CONTENT_TYPES[format].replace(/;.*/, ""));
}

/** A file that is streamed as it is produced. */
export interface Download {
  fileName: string;
  contentType: string;
  chunks: AsyncIterable<string | Uint8Array>;
}

export function downloadOf(
  name: string,
  format: keyof typeof CONTENT_TYPES,
  chunks: Download["chunks"],
): Download {
  return { fileName: `${name}.${format}`, contentType: CONTENT_TYPES[format], chunks };
}

/** An undefined cell is a missing value. */
export type Rows = (Json | undefined)[][];

async function* writeDelimited(delimiter: string, columns: string[], batches: AsyncIterable<Rows>) {
  const lines = (rows: Rows) => {
    const cells = rows.map((row) => row.map((cell) => (cell === undefined ? "" : guard(asText(cell)))));
    // Every cell is quoted, so that a spreadsheet that splits at another separator cannot split one.
    return rows.length === 0
      ? ""
      : `${Papa.unparse(cells, { delimiter, newline: "\r\n", quotes: true })}\r\n`;
  };

  // The byte order mark tells Excel that this is UTF-8.
  yield `\ufeff${lines([columns])}`;
  for await (const rows of batches) yield lines(rows);
}

export async function* writeJsonLines<T>(batches: AsyncIterable<T[]>, recordOf: (item: T) => unknown) {
  for await (const items of batches) yield items.map((item) => `${stringifyJson(recordOf(item))}\n`).join("");
}

/** A list with one record on each line, between the texts that go before and after it. */
export async function* writeJsonList<T>(
  before: string,
  batches: AsyncIterable<T[]>,
  recordOf: (item: T) => unknown,
  after: string,
) {
  let count = 0;
  yield `${before}[`;
  for await (const items of batches)
    yield items.map((item) => `${count++ ? "," : ""}\n${stringifyJson(recordOf(item))}`).join("");
  yield `\n]${after}\n`;
}

const WRITERS = {
  csv: (columns, batches) => writeDelimited(",", columns, batches),
  tsv: (columns, batches) => writeDelimited("\t", columns, batches),
  xlsx: writeXlsx,
  jsonl: (columns, batches) =>
    writeJsonLines(batches, (row) => Object.fromEntries(columns.map((name, index) => [name, row[index]]))),
} satisfies Record<string, (columns: string[], batches: AsyncIterable<Rows>) => Download["chunks"]>;

export function writeTable(
  name: string,
  format: keyof typeof WRITERS,
  columns: string[],
  batches: AsyncIterable<Rows>,
): Download {
  return downloadOf(name, format, WRITERS[format](columns, batches));
}

export async function* mapBatches<T, U>(
  batches: AsyncIterable<T[]>,
  map: (item: T) => U,
): AsyncGenerator<U[]> {
  for await (const items of batches) yield items.map(map);
}

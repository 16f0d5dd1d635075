import Papa from "papaparse";
import { asText, stringifyJson, type Json } from "@/lib/core/json";
import { guard } from "./formula-guard";

/** A file, written as it is read. */
export interface Download {
  fileName: string;
  contentType: string;
  chunks: AsyncIterable<string | Uint8Array>;
}

/** An undefined cell is a missing value. */
type Rows = (Json | undefined)[][];

type Writer = (columns: string[], batches: AsyncIterable<Rows>) => Download["chunks"];

function csvLines(rows: Rows): string {
  const cells = rows.map((row) => row.map((cell) => (cell === undefined ? "" : guard(asText(cell)))));
  // Quoted throughout, so that a spreadsheet that splits at another separator finds no new cell inside one.
  return rows.length === 0 ? "" : `${Papa.unparse(cells, { newline: "\r\n", quotes: true })}\r\n`;
}

const WRITERS = {
  csv: {
    contentType: "text/csv; charset=utf-8",
    async *write(columns, batches) {
      // The byte order mark tells Excel that this is UTF-8.
      yield `\ufeff${csvLines([columns])}`;
      for await (const rows of batches) yield csvLines(rows);
    },
  },
  jsonl: {
    contentType: "application/jsonl; charset=utf-8",
    async *write(columns, batches) {
      for await (const rows of batches) {
        yield rows
          .map(
            (row) =>
              `${stringifyJson(Object.fromEntries(columns.map((name, index) => [name, row[index]])))}\n`,
          )
          .join("");
      }
    },
  },
} satisfies Record<string, { contentType: string; write: Writer }>;

export function writeTable(
  name: string,
  format: keyof typeof WRITERS,
  columns: string[],
  batches: AsyncIterable<Rows>,
): Download {
  const { contentType, write } = WRITERS[format];
  return { fileName: `${name}.${format}`, contentType, chunks: write(columns, batches) };
}

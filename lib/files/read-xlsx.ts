import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { AppError, invalid } from "@/lib/core/errors";
import { formatCount, quote } from "@/lib/core/text";
import { filled, findHeader, HEADER_WITHIN, isKnown, tableOfGrid, type GridRow } from "./grid";
import type { Table } from "./table";

const MAX_UNPACKED_MIB = 128;

/** Counted to the furthest cell that holds anything, empty ones included. */
const MAX_CELLS = 10_000_000;

const CELL = /<(?:\w+:)?c\s([^>]*[^/>])>/g;

/** The workbook's XML, unpacked into no more memory than it declares. */
function unpack(bytes: Uint8Array): Unzipped {
  let size = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_UNPACKED_MIB * 2 ** 20)
        throw invalid(
          `The workbook unpacks to more than ${MAX_UNPACKED_MIB} MiB. Split it, or save it as CSV.`,
        );
      return true;
    },
  });
}

/** Refuses what the reader would quietly take for an empty cell, or could not hold. Gives the sheet's area. */
function checkSheet(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, attributes = ""] of xml.matchAll(CELL)) {
    const [, letters = "A", digits = "1"] = /\br=["']([A-Z]+)(\d+)/.exec(attributes) ?? [];
    if (/\bt=["']e["']/.test(attributes))
      throw invalid(`Cell ${letters}${digits} holds an error such as #N/A. Correct or clear it.`);
    rows = Math.max(rows, Number(digits));
    columns = Math.max(
      columns,
      [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  if (
    /(<\/f>|<f\b[^>]*\/>)(<v\s*\/>|<v><\/v>)?<\/c>/.test(xml.replace(/<c\s[^>]*t="str"[^>]*>.*?<\/c>/gs, ""))
  ) {
    throw invalid(
      "The workbook has formulas that were never worked out. Open it in a spreadsheet program and save it again.",
    );
  }
  return rows * columns;
}

function checked(files: Unzipped): Uint8Array {
  let cells = 0;
  for (const [name, bytes] of Object.entries(files).filter(([name]) =>
    /worksheets\/[^/]+\.xml$/.test(name),
  )) {
    // Formatting alone can stretch a sheet to a million empty rows.
    const xml = strFromU8(bytes).replace(/<(?:\w+:)?(dimension\s[^>]*|c\s[^>]*\br=[^>]*)\/>/g, "");
    cells += checkSheet(xml);
    files[name] = strToU8(xml);
  }
  if (cells > MAX_CELLS)
    throw invalid(
      `The workbook spans more than ${formatCount(MAX_CELLS)} cells. Remove any stray value far from the table.`,
    );
  return zipSync(files, { level: 0 });
}

/** A cell as a spreadsheet would write it into CSV, so that both formats give the same cases. */
function textOf(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return String(cell).replace(/\r\n?/g, "\n");

  const time = new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString();
  return time.replace(/^1899-12-3\dT|(T00:00:00)?\.000Z$/g, "").replace("T", " ");
}

/** A spreadsheet keeps 15 digits, and stores 0.3 as 0.30000000000000004. */
const parseNumber = (digits: string) =>
  /^-?\d+$/.test(digits) ? digits : String(Number(Number(digits).toPrecision(15)));

async function sheetsOf(bytes: Uint8Array): Promise<{ name: string; rows: GridRow[] }[]> {
  try {
    const workbook = checked(unpack(bytes));
    const sheets = await readWorkbook(workbook.buffer as ArrayBuffer, { trim: false, parseNumber });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data
        .map((cells, index) => ({ line: index + 1, cells: cells.map(textOf) }))
        .filter(({ cells }) => filled(cells).length > 0),
    }));
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw invalid(
      "The file is not an XLSX workbook, or it has a password. Save it again as a plain .xlsx, or as CSV.",
    );
  }
}

/** Reads the first sheet that has a column name which Assay knows, or else the first that holds anything. */
export async function readXlsx(bytes: Uint8Array): Promise<Table> {
  const sheets = (await sheetsOf(bytes)).filter(({ rows }) => rows.length > 0);
  const named = (rows: GridRow[]) => rows.slice(0, HEADER_WITHIN).find(({ cells }) => cells.some(isKnown));
  const { name = "", rows = [] } = sheets.find((sheet) => named(sheet.rows)) ?? sheets[0] ?? {};

  const table = tableOfGrid(rows, (findHeader(rows) ?? named(rows))?.line ?? 1, "row");
  if (sheets.length > 1)
    table.notes.unshift(`Of the workbook's ${sheets.length} sheets, only ${quote(name)} was read.`);
  return table;
}

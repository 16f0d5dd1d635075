import readWorkbook from "read-excel-file/universal";
import { AppError, invalid } from "@/lib/core/errors";
import { quote, withLineFeeds } from "@/lib/core/text";
import {
  filled,
  findHeader,
  findLoneHeader,
  HEADER_WITHIN,
  isKnown,
  tableOfGrid,
  type GridRow,
} from "./grid";
import type { Table } from "./table";
import { openWorkbook, type SheetFacts } from "./workbook-parts";

interface Sheet extends SheetFacts {
  name: string;
  rows: GridRow[];
}

/** A spreadsheet counts days from here, so a time of day or a duration arrives as a date just after it. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

/** A cell as a spreadsheet would write it into CSV, so that both formats give the same cases. */
function textOf(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return withLineFeeds(String(cell));

  const time = new Date(Math.round(cell.getTime() / 1000) * 1000);
  if (time.getUTCFullYear() > 1900)
    return time
      .toISOString()
      .replace(/(T00:00:00)?\.000Z$/, "")
      .replace("T", " ");
  const hours = Math.floor((time.getTime() - DAY_ZERO) / 3_600_000);
  return String(hours).padStart(2, "0") + time.toISOString().slice(13, 19);
}

/** A spreadsheet keeps 15 digits, and stores 0.3 as 0.30000000000000004. */
const parseNumber = (digits: string) =>
  /^-?\d+$/.test(digits) ? digits : String(Number(Number(digits).toPrecision(15)));

async function sheetsOf(bytes: Uint8Array): Promise<Sheet[]> {
  try {
    const { workbook, facts } = openWorkbook(bytes);
    const sheets = await readWorkbook(workbook.buffer as ArrayBuffer, { trim: false, parseNumber });
    return sheets.map(({ sheet, data }, index) => ({
      merges: [],
      ...facts[index],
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

/** A cell that is merged down several rows is the value of each. */
function fillMerges({ rows, merges }: Sheet, headerLine: number): void {
  const cellsAt = new Map(rows.map(({ line, cells }) => [line, cells]));
  for (const { column, top, bottom } of merges.filter(({ top }) => top > headerLine)) {
    const text = cellsAt.get(top)?.[column - 1] ?? "";
    for (let line = top + 1; line <= bottom; line++) cellsAt.get(line)?.splice(column - 1, 1, text);
  }
}

/** Reads the first visible sheet that has a column name which Assay knows, or else the first that holds anything. */
export async function readXlsx(bytes: Uint8Array): Promise<Table> {
  const sheets = (await sheetsOf(bytes)).filter(({ rows }) => rows.length > 0);
  const sheet =
    sheets.find(({ rows }) => rows.slice(0, HEADER_WITHIN).some(({ cells }) => cells.some(isKnown))) ??
    sheets[0];
  if (!sheet) return tableOfGrid([], 1, "row");
  if (sheet.fault) throw invalid(`On the sheet ${quote(sheet.name)}, ${sheet.fault}`);

  const headerLine = (findHeader(sheet.rows) ?? findLoneHeader(sheet.rows))?.line ?? 1;
  fillMerges(sheet, headerLine);
  const table = tableOfGrid(sheet.rows, headerLine, "row");
  if (sheets.length > 1)
    table.notes.unshift(`Of the workbook's ${sheets.length} sheets, only ${quote(sheet.name)} was read.`);
  return table;
}

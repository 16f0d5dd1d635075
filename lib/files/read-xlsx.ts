import readWorkbook from "read-excel-file/universal";
import type { Layout } from "@/lib/core/dataset/import";
import { AppError, invalid } from "@/lib/core/errors";
import { listOf, quote, withLineFeeds } from "@/lib/core/values/text";
import { chosenHeaderLine, tableOfGrid, topRowsOf, type Grid } from "./grid";
import { filled, findHeader, findLoneHeader, HEADER_WITHIN, isKnown, type GridRow } from "./header";
import { dateText, type OpenFile } from "./table";
import { openWorkbook, type SheetFacts } from "./workbook-parts";

interface Sheet extends Omit<SheetFacts, "formatted"> {
  name: string;
  rows: GridRow[];
}

/** A cell as a spreadsheet would write it into CSV, so that both formats give the same cases. */
function textOf(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return withLineFeeds(String(cell));

  return dateText(new Date(Math.round(cell.getTime() / 1000) * 1000));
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
        .map((cells, row) => ({
          line: row + 1,
          cells: cells.map(
            (cell, column) => facts[index]?.formatted.get(row + 1)?.get(column + 1) ?? textOf(cell),
          ),
        }))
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

/** The named sheet, or the first that has a column name which Assay knows, or else the first. */
function sheetOf(sheets: Sheet[], wanted: string | undefined): Sheet | undefined {
  if (wanted === undefined)
    return (
      sheets.find(({ rows }) => rows.slice(0, HEADER_WITHIN).some(({ cells }) => cells.some(isKnown))) ??
      sheets[0]
    );

  const sheet = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (sheet) return sheet;
  const names = listOf(sheets.map(({ name }) => quote(name))) || "none";
  throw invalid(`The workbook has no visible sheet ${quote(wanted)} that holds anything. It has ${names}.`);
}

export async function openXlsx(bytes: Uint8Array, layout: Layout): Promise<OpenFile> {
  const sheets = (await sheetsOf(bytes)).filter(({ rows }) => rows.length > 0);
  const sheet = sheetOf(sheets, layout.sheet);
  if (!sheet) return { read: () => ({ columns: [], rows: [], notes: [] }) };

  const { name, rows, fault } = sheet;
  const headerLine =
    chosenHeaderLine(layout) ?? (findHeader(rows) ?? findLoneHeader(rows) ?? rows[0])?.line ?? 1;
  const grid: Grid = { rows, headerLine, unit: "row" };

  return {
    choices: { sheet: name, sheets: sheets.map((other) => other.name), topRows: topRowsOf(grid) },
    read() {
      if (fault) throw invalid(`On the sheet ${quote(name)}, ${fault}`);
      fillMerges(sheet, headerLine);
      const table = tableOfGrid(grid, layout);
      if (sheets.length > 1 && layout.sheet === undefined)
        table.notes.unshift(`Of the workbook's ${sheets.length} sheets, only ${quote(name)} was read.`);
      return table;
    },
  };
}

// What CSV and XLSX have in common: rows of text, with a header somewhere near the top.
import { invalid } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json";
import { columnKey, quote } from "@/lib/core/text";
import { checkDepth } from "./json-records";
import { KNOWN_COLUMNS } from "./mapping";
import type { Row, Table } from "./table";
import { JSON_MARK, readMarkedCell } from "./typed-cells";

/** How far down the header may be, below titles and blank rows. */
export const HEADER_WITHIN = 20;

export interface GridRow {
  line: number;
  cells: string[];
}

export const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "");

export const isKnown = (cell: string) => KNOWN_COLUMNS.has(columnKey(cell));

/** The first row with two names, unless it is a title over a row that has more of the names that Assay knows. */
export function findHeader<R extends GridRow>(rows: R[]): R | undefined {
  const top = rows.slice(0, HEADER_WITHIN);
  const named = top.find((row) => row.cells.some(isKnown));
  const wide = top.find((row) => filled(row.cells).length > 1);
  if (!named || named === wide) return wide;

  if (!wide || named.line < wide.line) {
    if (wide?.cells.some(isKnown)) return wide;
    // A lone column name heads a file of one column, whatever the sentences below it contain.
    return named.cells.length > 1 ? named : undefined;
  }

  if (filled(wide.cells).length < filled(named.cells).length) return named;
  // Otherwise `named` may be a case that happens to hold such a word.
  const isHeader =
    named.cells.filter(isKnown).length > 1 &&
    isKnown(filled(named.cells)[0] ?? "") &&
    mayFollowTitles(top, named);
  return isHeader ? named : wide;
}

/** A header comes straight after one title, or after a blank row. */
function mayFollowTitles(rows: GridRow[], row: GridRow): boolean {
  const index = rows.indexOf(row);
  return index < 2 || row.line > (rows[index - 1]?.line ?? 0) + 1;
}

/** The header of a table of one column, where it has a name that Assay knows. */
export function findLoneHeader(rows: GridRow[]): GridRow | undefined {
  return rows.slice(0, HEADER_WITHIN).find((row) => row.cells.some(isKnown) && mayFollowTitles(rows, row));
}

/** From the rows that hold anything. `unit` is what the format calls them. */
export function tableOfGrid(rows: GridRow[], headerLine: number, unit: "line" | "row"): Table {
  const [header, ...body] = rows.filter(({ line }) => line >= headerLine);
  if (!header) return { columns: [], rows: [], notes: [] };

  const headings = header.cells.map((cell) => cell.trim());
  const names = headings.map((heading) => heading.replace(JSON_MARK, ""));
  const isMarked = headings.map((heading) => JSON_MARK.test(heading));
  const repeated = names.find((name, index) => name && names.indexOf(name) < index);
  if (repeated)
    throw invalid(
      `The header on ${unit} ${header.line} names the column ${quote(repeated)} twice. Rename or remove one.`,
    );

  function rowOf({ line, cells }: GridRow): Row {
    const place = `${unit} ${line}`;
    const stray = cells.findIndex((cell, index) => !names[index] && cell.trim() !== "");
    if (stray !== -1)
      throw invalid(
        `Column ${stray + 1} has a value on ${place} but no name on ${unit} ${header?.line}. Name or remove it.`,
      );

    const entries: [string, Json][] = [];
    for (const [index, name] of names.entries()) {
      // Spreadsheets leave off the empty cells at the end of a row.
      const text = cells[index] ?? "";
      const value = isMarked[index] ? readMarkedCell(text) : text;
      if (name && value !== undefined) entries.push([name, value]);
    }
    return checkDepth({ place, values: Object.fromEntries(entries) });
  }

  const titles = rows.filter(({ line }) => line < headerLine);
  return {
    columns: names.filter(Boolean),
    rows: body.map(rowOf),
    notes: titles.map(
      ({ line, cells }) => `The title on ${unit} ${line}, ${quote(filled(cells).join(" "))}, was left out.`,
    ),
  };
}

// Finds the row of column names in a sheet, and notices where there is none.
import { KNOWN_COLUMNS } from "@/lib/core/dataset/column-names";
import { columnKey } from "@/lib/core/values/text";

/** How far down the header may be, below titles and blank rows. */
export const HEADER_WITHIN = 20;

export interface GridRow {
  line: number;
  cells: string[];
}

export const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "");

export const isKnown = (cell: string) => KNOWN_COLUMNS.has(columnKey(cell));

/** pandas and R save their row numbers as a first column with no name. */
export function hasIndexColumn(header: GridRow, body: GridRow[]): boolean {
  return (
    header.cells[0]?.trim() === "" &&
    body.length > 0 &&
    body.every(({ cells }) => /^\d+$/.test(cells[0] ?? ""))
  );
}

/** The first row with two names, unless it is a title over a row that has more of the names that Assay knows. */
export function findHeader<R extends GridRow>(rows: R[]): R | undefined {
  const top = rows.slice(0, HEADER_WITHIN);
  const [first, ...below] = top;
  // With its index, a table of one column has only one name.
  if (first?.cells.length === 2 && hasIndexColumn(first, below)) return first;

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

/** Whether a row comes straight after one title, or after a blank row, as a header would. */
function mayFollowTitles(rows: GridRow[], row: GridRow): boolean {
  const index = rows.indexOf(row);
  return index < 2 || row.line > (rows[index - 1]?.line ?? 0) + 1;
}

/** The header of a table of one column, where it has a name that Assay knows. */
export function findLoneHeader(rows: GridRow[]): GridRow | undefined {
  return rows.slice(0, HEADER_WITHIN).find((row) => row.cells.some(isKnown) && mayFollowTitles(rows, row));
}

/** Names that mean nothing to Assay, but that a case is unlikely to hold as a whole cell. */
const COMMON_NAMES = new Set(
  "text label response reply completion instruction context category description title timestamp comment notes score".split(
    " ",
  ),
);

const SAMPLED_ROWS = 50;

/** Whether the supposed header is more like the rows below it than like names for them. */
export function looksLikeData({ cells }: GridRow, body: GridRow[]): boolean {
  if (cells.some((cell) => isKnown(cell) || COMMON_NAMES.has(columnKey(cell)))) return false;

  // Files that were joined repeat their header.
  const below = body.slice(0, SAMPLED_ROWS).filter((row) => row.cells.join() !== cells.join());
  const votes = cells.map((cell, index) =>
    numbersAColumn(cells, index)
      ? undefined
      : voteOf(cell.trim(), filled(below.map((row) => row.cells[index]?.trim() ?? ""))),
  );
  const count = (vote: Vote) => votes.filter((other) => other === vote).length;
  return count("data") > 0 && count("data") >= count("name");
}

type Vote = "data" | "name";

const isQuestion = (cell: string) => /[?？؟]/.test(cell);

function voteOf(top: string, column: string[]): Vote | undefined {
  if (top === "" || column.length === 0) return undefined;
  if (column.includes(top)) return "data";

  // A survey's header is its questions, and the rows below answer them.
  if (isQuestion(top) && column.length > 2 && !column.some(isQuestion)) return "name";

  // Phrases that begin alike are of one kind.
  const [first, ...rest] = top.split(" ");
  if (rest.length >= 2 && column.some((cell) => cell.startsWith(`${first} `))) return "data";

  const shape = shapeOf(top);
  const alike = column.filter((cell) => shapeOf(cell) === shape).length;
  if (alike === 0) return "name";
  return shape !== "words" && alike >= column.length / 2 ? "data" : undefined;
}

/** A year, or one of a run such as 1, 2, 3, is a number that may well name a column. */
function numbersAColumn(cells: string[], index: number): boolean {
  const cell = cells[index]?.trim() ?? "";
  if (!/^\d+$/.test(cell)) return false;
  const isNeighbour = (step: number) => cells[index + step]?.trim() === String(Number(cell) + step);
  return /^(19|20)\d\d$/.test(cell) || isNeighbour(-1) || isNeighbour(1);
}

const LONGEST_NAME_IN_WORDS = 7;

function shapeOf(cell: string): "number" | "boolean" | "sentence" | "words" {
  if (/^[-+$€£]?\d[\d.,:/ %+*=-]*$/.test(cell)) return "number";
  if (/^(true|false|yes|no)$/i.test(cell)) return "boolean";

  const words = cell.split(/\s+/, LONGEST_NAME_IN_WORDS + 1).length;
  const isSentence = (words > 1 && /[.?!؟]["”']?$/.test(cell)) || /[。？！]$/.test(cell);
  return isSentence || words > LONGEST_NAME_IN_WORDS ? "sentence" : "words";
}

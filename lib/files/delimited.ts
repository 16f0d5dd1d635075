import Papa from "papaparse";
import { invalid } from "@/lib/core/errors";
import { plural, quote, withLineFeeds } from "@/lib/core/text";
import { unguard } from "./formula-guard";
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

const SEPARATORS = [",", ";", "\t", "|"];

interface TextRow extends GridRow {
  badQuotes: boolean;
}

/** Reads CSV and its relatives. Every cell stays the text that it is. */
export function readDelimited(original: string): Table {
  // One kind of line end, inside cells too, so that a case is the same whichever system saved the file.
  const text = withLineFeeds(original);
  const { delimiter, headerLine, padded } = findLayout(text);

  const all = parseRows(padded ? withoutPadding(text, delimiter) : text, delimiter);
  const broken = all.find((row) => row.badQuotes && row.line >= headerLine);
  if (broken) {
    throw invalid(
      `Line ${broken.line} has a quotation mark that is not closed where its cell ends. ` +
        `Inside a quoted cell, write each " as "".`,
    );
  }

  const [header, ...body] = all.filter((row) => row.line >= headerLine);
  for (const row of body) checkWidth(row, header?.cells.length ?? 0, delimiter);

  const rows = all.filter((row) => row.line >= headerLine || !/^sep=/i.test(row.cells[0] ?? ""));
  return tableOfGrid(
    rows.map(({ line, cells }) => ({ line, cells: cells.map(unguard) })),
    headerLine,
    "line",
  );
}

function checkWidth({ line, cells }: TextRow, width: number, delimiter: string): void {
  const fault = `Line ${line} has ${plural(cells.length, "cell")}, but the header has ${plural(width, "column")}.`;
  if (filled(cells.slice(width)).length > 0) {
    throw invalid(
      `${fault} Put quotation marks around any cell that holds ${delimiter === "\t" ? "a tab" : quote(delimiter)}.`,
    );
  }
  if (cells.length === 1 && width > 1) {
    throw invalid(
      `${fault} Remove it if it is a note, or put quotation marks around a cell that runs over several lines.`,
    );
  }
}

/** People who type a file put a space after each separator. Where the header does, it is no part of a cell. */
function withoutPadding(text: string, delimiter: string): string {
  const cellStart = new RegExp(`(^|[${delimiter}\\n]) *("[^"]*(?:""[^"]*)*")?`, "g");
  return text.replace(cellStart, "$1$2");
}

/** The rows that hold anything, each with the line that it starts on. */
function parseRows(text: string, delimiter: string, limit = Infinity): TextRow[] {
  const rows: TextRow[] = [];
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data: cells, errors }, parser) {
      if (filled(cells).length > 0) rows.push({ line, cells, badQuotes: errors.length > 0 });
      for (const cell of cells) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      line++;
      if (rows.length >= limit) parser.abort();
    },
  });
  return rows;
}

/**
 * Tries each separator on the top of the file. The right one splits a header into names that Assay knows or,
 * failing that, splits the header and the rows below it into the same number of cells.
 */
function findLayout(text: string): { delimiter: string; headerLine: number; padded?: boolean } {
  const layouts = SEPARATORS.flatMap((delimiter) => {
    const rows = parseRows(text, delimiter, HEADER_WITHIN * 2);
    const header = findHeader(rows);
    if (!header) return [];

    const padded = header.cells.length > 1 && header.cells.slice(1).every((cell) => /^ +\S/.test(cell));
    const below = (
      padded ? parseRows(withoutPadding(text, delimiter), delimiter, HEADER_WITHIN * 2) : rows
    ).filter((row) => row.line > header.line);
    const fitting = below.filter((row) => !row.badQuotes && row.cells.length === header.cells.length);
    const known = header.cells.filter(isKnown).length;
    const fit = below.length === 0 ? 1 : fitting.length / below.length;
    return [
      {
        delimiter,
        headerLine: header.line,
        known,
        fit,
        padded,
        isFirst: header === rows[0],
      },
    ];
  });

  const [best] = layouts.sort((a, b) => b.known - a.known || b.fit - a.fit || a.headerLine - b.headerLine);
  if (best && (best.isFirst || best.known > 0 || best.fit === 1)) return best;

  // One column. No separator splits it, so a comma in a sentence is only a comma.
  const delimiter = "\x1f";
  const named = findLoneHeader(parseRows(text, delimiter, HEADER_WITHIN));
  return { delimiter, headerLine: named?.line ?? 1 };
}

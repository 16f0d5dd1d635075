import Papa from "papaparse";
import { invalid } from "@/lib/core/errors";
import { plural, quote } from "@/lib/core/text";
import { unguard } from "./formula-guard";
import { KNOWN_COLUMNS } from "./mapping";
import { columnKey, type Table } from "./table";

const SEPARATORS = [",", ";", "\t", "|"];

/** How far down the header may be, below titles and blank rows. */
const HEADER_WITHIN = 20;

interface TextRow {
  line: number;
  cells: string[];
  badQuotes: boolean;
}

const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "");

const isKnown = (cell: string) => KNOWN_COLUMNS.has(columnKey(cell));

/** Reads CSV and its relatives. Every cell stays the text that it is. */
export function readDelimited(original: string): Table {
  // One kind of line end, inside cells too, so that a case is the same whichever system saved the file.
  const text = original.replace(/\r\n?/g, "\n");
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
  if (!header) return { columns: [], rows: [], textOnly: true, notes: [] };

  const names = columnNames(header, body);
  const titles = all.filter((row) => row.line < headerLine && !/^sep=/i.test(row.cells[0] ?? ""));
  return {
    columns: names.filter(Boolean),
    rows: body.map((row) => ({ place: `line ${row.line}`, values: valuesOf(row, names, delimiter) })),
    textOnly: true,
    notes: titles.map(
      ({ line, cells }) => `Line ${line}, ${quote(filled(cells).join(" "))}, was left out as a title.`,
    ),
  };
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
      line += cells.join("").split("\n").length;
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
  const named = parseRows(text, delimiter, HEADER_WITHIN).find((row) => row.cells.some(isKnown));
  return { delimiter, headerLine: named?.line ?? 1 };
}

/** The first row with two names, unless it is a title over a row that has more of the names that Assay knows. */
function findHeader(rows: TextRow[]): TextRow | undefined {
  const top = rows.slice(0, HEADER_WITHIN);
  const named = top.find((row) => row.cells.some(isKnown));
  const wide = top.find((row) => filled(row.cells).length > 1);
  if (!named || named === wide) return wide;

  if (!wide || named.line < wide.line) {
    if (wide?.cells.some(isKnown)) return wide;
    // A lone column name heads a file of one column, whatever the sentences below it contain.
    return named.cells.length > 1 ? named : undefined;
  }

  const isTitle =
    filled(wide.cells).length < filled(named.cells).length || named.cells.filter(isKnown).length > 1;
  return isTitle ? named : wide;
}

/** A column with no name gets the empty one, and must have no values. */
function columnNames(header: TextRow, body: TextRow[]): string[] {
  const names = header.cells.map((cell) => unguard(cell.trim()));
  const seen = new Set<string>();

  for (const [index, name] of names.entries()) {
    if (name && seen.has(name)) {
      throw invalid(`Line ${header.line} names the column ${quote(name)} twice. Rename or remove one.`);
    }
    seen.add(name);

    const used = name ? undefined : body.find((row) => row.cells[index]?.trim());
    if (used) {
      throw invalid(
        `Column ${index + 1} has a value on line ${used.line} but no name on line ${header.line}. Name or remove it.`,
      );
    }
  }
  return names;
}

function valuesOf({ line, cells }: TextRow, names: string[], delimiter: string): Record<string, string> {
  if (filled(cells.slice(names.length)).length > 0) {
    throw invalid(
      `Line ${line} has ${plural(cells.length, "cell")}, but the header has ${plural(names.length, "column")}. ` +
        `Put quotation marks around any cell that holds ${delimiter === "\t" ? "a tab" : quote(delimiter)}.`,
    );
  }
  if (cells.length === 1 && names.length > 1) {
    throw invalid(
      `Line ${line} has 1 cell, but the header has ${plural(names.length, "column")}. ` +
        "Remove it if it is a note, or put quotation marks around a cell that runs over several lines.",
    );
  }
  // Spreadsheets leave off the empty cells at the end of a row.
  return Object.fromEntries(
    names.flatMap((name, index) => (name ? [[name, unguard(cells[index] ?? "")]] : [])),
  );
}

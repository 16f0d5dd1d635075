// Rows that people add to a sheet for their own reading: totals below the data, and units above it.
import { quote } from "@/lib/core/values/text";
import { filled, HEADER_WITHIN, type GridRow } from "./header";

const TOTAL_WORD =
  /^((grand |sub-? ?)?total[est]{0,2}|sum(me|ma)?|gesamt|totaal|average|mean|合計|合计|итого):?$/iu;

const FIGURE = /^[-+]?[$€£]?\d[\d.,\s]*[%$€£]?$/;

const MOST_NOTES = 5;

/** A row such as `Total,,5`: that word, with figures and nothing else beside it. */
function isLabelledTotal({ cells }: GridRow): boolean {
  const [label = "", ...rest] = filled(cells).map((cell) => cell.trim());
  return TOTAL_WORD.test(label) && rest.length > 0 && rest.every((cell) => FIGURE.test(cell));
}

/** A last row with a gap in it, and with the sum of a column in that column. */
function isSumOf(above: GridRow[], { cells }: GridRow): boolean {
  if (above.length < 2 || filled(cells).length >= filled(above[0]?.cells ?? []).length) return false;
  return cells.some((cell, index) => {
    const sum = above.reduce((total, row) => total + Number(row.cells[index] ?? 0), 0);
    return sum !== 0 && Math.abs(sum - Number(cell)) < 1e-6;
  });
}

/** A first row such as `,kg,$`: a few letters over columns of figures, and nothing over the rest. */
function isUnitsOver(below: GridRow[], { cells }: GridRow): boolean {
  const holdsFigures = (index: number) =>
    below.length > 0 && below.every((row) => FIGURE.test(row.cells[index] ?? ""));
  return cells.every((cell, index) => cell.trim() === "" || (!FIGURE.test(cell) && holdsFigures(index)));
}

/** Notes rows that look like totals or units. They are kept, since they may be real cases. */
export function notesOnOddRows(body: GridRow[], unit: string): string[] {
  function likenessOf(row: GridRow, index: number): string | undefined {
    if (isLabelledTotal(row) || (index === body.length - 1 && isSumOf(body.slice(0, -1), row)))
      return "a total";
    return index === 0 && isUnitsOver(body.slice(1, HEADER_WITHIN), row) ? "a row of units" : undefined;
  }

  const notes = body.flatMap((row, index) => {
    const likeness = likenessOf(row, index);
    if (!likeness) return [];
    const text = quote(filled(row.cells).join(" "));
    return `${text} on ${unit} ${row.line} looks like ${likeness}. It is read like any other row, so remove it if it is one.`;
  });
  return notes.slice(0, MOST_NOTES);
}

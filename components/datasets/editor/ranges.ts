// What can be done to a rectangle of cells: paste into it, copy it, clear it.
import type { GridCell } from "@/lib/core/dataset/cell";
import { readClipboard, writeClipboard } from "@/lib/core/dataset/clipboard";
import { invalid } from "@/lib/core/errors";
import type { Shown } from "@/lib/core/shown";
import { formatCount, plural, quote } from "@/lib/core/text";
import { ID_COLUMN, newRowKey, typedInto, type Change } from "./draft";
import type { Sheet } from "./use-sheet";

export interface Place {
  row: number;
  column: number;
}

export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const MAX_ROWS = 5000;

export function rangeBetween(a: Place, b: Place): Range {
  return {
    top: Math.min(a.row, b.row),
    bottom: Math.max(a.row, b.row),
    left: Math.min(a.column, b.column),
    right: Math.max(a.column, b.column),
  };
}

function loadRange(sheet: Sheet, top: number, bottom: number) {
  if (bottom - top >= MAX_ROWS)
    throw invalid(`That is more than ${formatCount(MAX_ROWS)} rows. Import or export a file instead.`);
  return sheet.loadRows(top, bottom);
}

/** Beside its text, a copy from the grid carries its cells, so that JSON and missing values stay what they are. */
const CELLS_TYPE = "application/x-assay-cells";

type Pasted = string | Shown | null;

/** Fills from the range's corner, and adds cases past the last row. One value fills the whole range. */
export async function pasteChanges(
  sheet: Sheet,
  { top, left, bottom, right }: Range,
  clipboard: DataTransfer,
): Promise<Change[]> {
  const cells = clipboard.getData(CELLS_TYPE);
  const pasted = cells ? (JSON.parse(cells) as Pasted[][]) : readClipboard(clipboard.getData("text/plain"));
  const [only = "", ...others] = pasted.flat();
  const block =
    others.length > 0
      ? pasted
      : Array.from({ length: bottom - top + 1 }, () => Array<Pasted>(right - left + 1).fill(only));

  const width = block.reduce((most, cells) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  const lacking = left + width - sheet.columns.length;
  if (lacking > 0)
    throw invalid(
      `That needs ${plural(lacking, "more column")} to the right. Add ${lacking === 1 ? "it" : "them"} first, or paste further left.`,
    );

  const rows = await loadRange(sheet, top, top + block.length - 1);
  return block.flatMap((values, offset): Change[] => {
    const row = rows[offset];
    const key = row?.key ?? newRowKey();

    const changes = sheet.columns.slice(left, left + values.length).flatMap((column, index): Change[] => {
      const cell = pastedInto(row?.cellAt(column) ?? null, values[index] ?? null);
      if (cell === undefined) return [];
      if (column === ID_COLUMN && row && !row.isNew)
        throw invalid(
          `The id of ${quote(key)} cannot be changed. Paste over other columns, or into a new row.`,
        );
      return [{ type: "set", row: key, column, cell }];
    });
    return row || changes.length === 0 ? changes : [{ type: "add", row: key }, ...changes];
  });
}

/** Undefined for no change. */
function pastedInto(current: GridCell | null, value: Pasted): Shown | null | undefined {
  if (typeof value === "string") return typedInto(current, value);
  return !current?.isCut && value?.text === current?.text && value?.isJson === current?.isJson
    ? undefined
    : value;
}

export async function clearChanges(sheet: Sheet, { top, left, bottom, right }: Range): Promise<Change[]> {
  return (await loadRange(sheet, top, bottom)).flatMap((row) =>
    sheet.columns
      .slice(left, right + 1)
      .flatMap((column): Change[] =>
        row?.cellAt(column) && (column !== ID_COLUMN || row.isNew)
          ? [{ type: "set", row: row.key, column, cell: null }]
          : [],
      ),
  );
}

/** A copy cannot wait for the network, so it takes only what is loaded and whole. */
export function copyRange(sheet: Sheet, { top, left, bottom, right }: Range, clipboard: DataTransfer): void {
  const rows = Array.from({ length: bottom - top + 1 }, (_, offset) => sheet.rowAt(top + offset));
  const cells = rows.map((row) => sheet.columns.slice(left, right + 1).map((column) => row?.cellAt(column)));
  if (cells.flat().some((cell) => cell === undefined || cell?.isCut))
    throw invalid("Not all of that is loaded. Open the case, or export the dataset.");

  clipboard.setData("text/plain", writeClipboard(cells.map((row) => row.map((cell) => cell?.text ?? ""))));
  clipboard.setData(CELLS_TYPE, JSON.stringify(cells));
}

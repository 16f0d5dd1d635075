// What a block of pasted cells changes, and where its columns go.
import type { GridCell } from "@/lib/core/dataset/cell";
import { readClipboard } from "@/lib/core/dataset/clipboard";
import { defaultRole, KNOWN_COLUMNS } from "@/lib/core/dataset/column-names";
import { columnTitle, type Column } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { areDistinct } from "@/lib/core/values/schemas";
import type { Shown } from "@/lib/core/values/shown";
import { columnKey } from "@/lib/core/values/text";
import type { Range } from "./cursor";
import { ID_COLUMN, isNewRow, newRowKey, setCells, typedInto, type Change } from "./draft";
import { CELLS_TYPE, loadRange } from "./ranges";
import type { Sheet } from "./use-sheet";

/** Text from another program, or a cell that was copied here. */
type Pasted = string | Shown | null;

export type Block = Pasted[][];

export const textOf = (value: Pasted | undefined) =>
  typeof value === "string" ? value : (value?.text ?? "");

export function readBlock(clipboard: DataTransfer): Block {
  const cells = clipboard.getData(CELLS_TYPE);
  return cells ? (JSON.parse(cells) as Block) : readClipboard(clipboard.getData("text/plain"));
}

export const widthOf = (block: Block) => block.reduce((most, cells) => Math.max(most, cells.length), 0);

/** The block's width without its trailing blank columns. */
export const filledWidthOf = (block: Block) =>
  block.reduce((most, cells) => Math.max(most, cells.findLastIndex(textOf) + 1), 0);

/** The block, repeated to fill a range that it fits a whole number of times. */
export function tiled(block: Block, { top, left, bottom, right }: Range): Block {
  const height = bottom - top + 1;
  const width = right - left + 1;
  const blockWidth = widthOf(block);
  const rows = height % block.length === 0 ? height : block.length;
  const columns = width % blockWidth === 0 ? width : blockWidth;
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const value = block[row % block.length]?.[column % blockWidth];
      return value === undefined ? "" : value;
    }),
  );
}

function columnCalled(sheet: Sheet, name: string): Column | undefined {
  const names = (column: Column) => [sheet.nameOf(column), columnTitle(sheet.nameOf(column))];
  return sheet.columns.find((column) => names(column).map(columnKey).includes(columnKey(name)));
}

/** Whether text from another program starts with a name that the sheet or a file of cases would have for a column. */
export function hasHeader(sheet: Sheet, block: Block): boolean {
  const [first = []] = block;
  if (block.flat().length < 2 || first.some((value) => typeof value !== "string")) return false;
  const names = first.map(textOf).filter(Boolean);
  return (
    areDistinct(names) &&
    names.some((name) => KNOWN_COLUMNS.has(columnKey(name)) || columnCalled(sheet, name))
  );
}

/** For each name in a header, the sheet's column or a new one, as an import would use it. Null leaves it out. */
export function columnsForHeader(sheet: Sheet, names: string[]): (Column | null)[] {
  return names.map((name) => {
    const role = name === "" ? "ignore" : defaultRole(name, names);
    if (role === "ignore") return null;
    const byRole = role === "id" ? ID_COLUMN : role === "expected" ? role : `${role}.${columnTitle(name)}`;
    return columnCalled(sheet, name) ?? byRole;
  });
}

/** Fills `columns` from the row `top`, and adds cases past the last row and the columns that the sheet lacks. */
export async function pasteChanges(
  sheet: Sheet,
  top: number,
  block: Block,
  columns: (Column | null)[],
): Promise<Change[]> {
  const rows = await loadRange(sheet, top, top + block.length - 1);
  const byRow = block.map((values, offset) => {
    const row = rows[offset];
    const cells = columns.flatMap((column, index): [Column, Shown | null][] => {
      const value = values[index];
      if (column === null || value === undefined) return [];
      const cell = pastedInto(row?.cellAt(column) ?? null, value, sheet.isTurns(column));
      if (cell === undefined) return [];
      if (column === ID_COLUMN && row && !row.isNew)
        throw invalid("A saved case's id cannot be changed. Paste over other columns, or into the last row.");
      return [[column, cell]];
    });
    return { row: row?.key ?? newRowKey(), cells };
  });

  // A blank row keeps its place, so that a column which is pasted beside this one lines up with it.
  const changes = byRow
    .slice(0, byRow.findLastIndex(({ cells }) => cells.length > 0) + 1)
    .flatMap(({ row, cells }): Change[] =>
      cells.length === 0 && isNewRow(row) ? [{ type: "add", row }] : setCells(row, cells),
    );

  const filled = new Set(changes.flatMap((change) => (change.type === "set" ? change.column : [])));
  const added = columns.flatMap((column): Change[] =>
    column && filled.has(column) && !sheet.columns.includes(column) ? [{ type: "addColumn", column }] : [],
  );
  return [...added, ...changes];
}

/** The cell's new value after a paste, or undefined for no change. */
function pastedInto(current: GridCell | null, value: Pasted, isTurns: boolean): Shown | null | undefined {
  if (typeof value === "string") return typedInto(current, value, isTurns);
  return !current?.isCut && value?.text === current?.text && value?.isJson === current?.isJson
    ? undefined
    : value;
}

// A cell's position in the grid.

export interface CellPosition {
  row: number;
  column: number;
}

export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Cursor {
  /** The cell that takes what is typed. */
  active: CellPosition;
  /** The selected range's opposite corner. */
  corner: CellPosition;
  /** The column where a run of Tabs began, to which Enter returns. */
  tabStart?: number;
  /** The previous cursor, set just after a Tab has wrapped from the last column into the next row. */
  wrappedFrom?: Cursor;
}

/** The column after the ids. */
export const FIRST_COLUMN = 1;

export const cursorAt = (place: CellPosition): Cursor => ({ active: place, corner: place });

/** `last` is the sheet's bottom right cell. */
export function clamp({ row, column }: CellPosition, last: CellPosition): CellPosition {
  return { row: Math.max(0, Math.min(last.row, row)), column: Math.max(0, Math.min(last.column, column)) };
}

export function rangeOf({ active, corner }: Cursor): Range {
  return {
    top: Math.min(active.row, corner.row),
    bottom: Math.max(active.row, corner.row),
    left: Math.min(active.column, corner.column),
    right: Math.max(active.column, corner.column),
  };
}

/** Tab wraps from the last column to the next row. Otherwise the next value would overwrite this one. */
export function afterTab(cursor: Cursor, last: CellPosition): Cursor {
  const { row, column } = cursor.active;
  const tabStart = cursor.tabStart ?? column;
  if (column < last.column) return { ...cursorAt({ row, column: column + 1 }), tabStart };

  const first = Math.min(tabStart, FIRST_COLUMN);
  return {
    ...cursorAt({ row: row + 1, column: first }),
    tabStart: first,
    wrappedFrom: { ...cursorAt(cursor.active), tabStart },
  };
}

export function afterShiftTab({ active, tabStart, wrappedFrom }: Cursor): Cursor {
  return wrappedFrom ?? { ...cursorAt({ ...active, column: active.column - 1 }), tabStart };
}

/** If a Tab has just wrapped to the next row, Enter does not skip that row. */
export function afterEnter(cursor: Cursor): Cursor {
  const { active, tabStart } = cursor.wrappedFrom ?? cursor;
  return cursorAt({ row: active.row + 1, column: tabStart ?? active.column });
}

const PAGE_ROWS = 15;

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE_ROWS, 0],
  PageDown: [PAGE_ROWS, 0],
};

/** Where an arrow, Page Up, Page Down, Home or End leads. Undefined for any other key. */
export function stepFrom({ row, column }: CellPosition, key: string): CellPosition | undefined {
  if (key === "Home") return { row, column: FIRST_COLUMN };
  if (key === "End") return { row, column: Infinity };
  const step = STEPS[key];
  return step && { row: row + step[0], column: column + step[1] };
}

/** Where those keys lead with Ctrl or Cmd: to the edge of the cases, and from there to the ids or the empty row. */
export function jumpFrom(
  { row, column }: CellPosition,
  key: string,
  lastCaseRow: number,
): CellPosition | undefined {
  const jumps: Record<string, CellPosition> = {
    ArrowUp: { row: 0, column },
    ArrowDown: { row: row < lastCaseRow ? lastCaseRow : Infinity, column },
    ArrowLeft: { row, column: column > FIRST_COLUMN ? FIRST_COLUMN : 0 },
    ArrowRight: { row, column: Infinity },
    Home: { row: 0, column: FIRST_COLUMN },
    End: { row: lastCaseRow, column: Infinity },
  };
  return jumps[key];
}

import { useState } from "react";
import { clamp, cursorAt, FIRST_COLUMN, rangeOf, type Cursor, type CellPosition } from "./cursor";
import type { Sheet } from "./use-sheet";

/** The active cell and the selected range. With `hasEmptyRow`, the row after the last case is one to type into. */
export function useCursor(sheet: Sheet, hasEmptyRow: boolean) {
  const [stored, setStored] = useState(cursorAt({ row: 0, column: FIRST_COLUMN }));
  const [revealed, setRevealed] = useState<CellPosition | null>(null);

  const last = { row: sheet.rowCount - (hasEmptyRow ? 0 : 1), column: sheet.columns.length - 1 };
  const within = (cursor: Cursor, limit: CellPosition): Cursor => ({
    ...cursor,
    active: clamp(cursor.active, limit),
    corner: clamp(cursor.corner, limit),
  });
  const current = within(stored, last);

  return {
    current,
    range: rangeOf(current),
    last,
    /** The cell that was last moved to by a key, which the grid scrolls into view. */
    revealed,
    /** Selecting does not scroll, which would move the cell away from under the pointer. */
    select: setStored,
    /** `limit` is the sheet's last cell, counting a row that a pending edit is about to add. */
    move(next: Cursor, limit = last) {
      const moved = within(next, limit);
      setStored(moved);
      setRevealed(moved.corner);
    },
  };
}

export type CursorControls = ReturnType<typeof useCursor>;

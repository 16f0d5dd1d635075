import { useEffect, useEffectEvent, useState, type KeyboardEvent, type RefObject } from "react";
import { toast } from "sonner";
import { messageOf } from "@/lib/core/errors";
import { ID_COLUMN, typedInto, type Change } from "./draft";
import { clearChanges, copyRange, pasteChanges, rangeBetween, type Place } from "./ranges";
import type { DraftControls } from "./use-draft";
import type { Sheet, SheetRow } from "./use-sheet";

const PAGE_ROWS = 15;

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE_ROWS, 0],
  PageDown: [PAGE_ROWS, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

interface Options {
  sheet: Sheet;
  /** Null where the sheet is only for reading. */
  draft: DraftControls | null;
  grid: RefObject<HTMLElement | null>;
  onOpen(row: SheetRow): void;
  onToggle(row: SheetRow): void;
}

/** The active cell, the selected range and the cell being typed in, with the keys and clipboard that drive them. */
export function useCursor({ sheet, draft, grid, onOpen, onToggle }: Options) {
  const [places, setPlaces] = useState({ active: { row: 0, column: 1 }, anchor: { row: 0, column: 1 } });
  const [editing, setEditing] = useState<{ row: SheetRow; column: string; text: string } | null>(null);

  // An editor has one empty row at the end, to type or paste a new case into.
  const lastRow = Math.max(0, sheet.rowCount - (draft ? 0 : 1));
  const within = ({ row, column }: Place) => ({
    row: Math.max(0, Math.min(lastRow, row)),
    column: Math.max(0, Math.min(sheet.columns.length - 1, column)),
  });
  const active = within(places.active);
  const range = rangeBetween(active, within(places.anchor));

  function moveTo(place: Place, extend = false) {
    setPlaces({ active: within(place), anchor: extend ? places.anchor : within(place) });
  }

  const attempt = (changes: Promise<Change[]>) =>
    changes.then(draft?.apply, (error) => toast.error(messageOf(error)));

  /** With `text`, what is typed replaces what the cell holds. */
  function edit(text?: string) {
    const column = sheet.columns[active.column] ?? ID_COLUMN;
    const row =
      sheet.rowAt(active.row) ?? (draft && active.row === sheet.rowCount ? sheet.blankRow() : undefined);
    if (!row) return;

    const cell = row.cellAt(column);
    const isFixed = !draft || row.isArchived || (column === ID_COLUMN && !row.isNew);
    const needsRoom = cell?.isCut || (cell?.isJson && /^\s*[[{]/.test(cell.text));
    if (text === undefined && (isFixed || needsRoom)) onOpen(row);
    else if (!isFixed) setEditing({ row, column, text: text ?? cell?.text ?? "" });
  }

  function finish(keep: boolean) {
    if (!editing) return;
    const { row, column, text } = editing;
    const cell = keep ? typedInto(row.cellAt(column), text) : undefined;
    // Adding a row that is already there changes nothing.
    if (cell)
      draft?.apply([
        ...(row.isNew ? [{ type: "add", row: row.key } as const] : []),
        { type: "set", row: row.key, column, cell },
      ]);
    setEditing(null);
  }

  function onEditorKey(event: KeyboardEvent) {
    event.stopPropagation();
    const { key, shiftKey, altKey, nativeEvent } = event;
    if (
      nativeEvent.isComposing ||
      !["Enter", "Tab", "Escape"].includes(key) ||
      (key === "Enter" && (shiftKey || altKey))
    )
      return;

    event.preventDefault();
    finish(key !== "Escape");
    // Not within the sheet as it is now, which may be about to gain this row.
    const next =
      key === "Enter"
        ? { ...active, row: active.row + 1 }
        : { ...active, column: active.column + (key === "Tab" ? (shiftKey ? -1 : 1) : 0) };
    setPlaces({ active: next, anchor: next });
  }

  function actionFor({
    key,
    shiftKey,
    ctrlKey,
    metaKey,
    altKey,
  }: KeyboardEvent): (() => unknown) | undefined {
    const isCommand = (ctrlKey || metaKey) && !altKey;
    const row = sheet.rowAt(active.row);
    const [rows, columns] = MOVES[key] ?? [];

    if (rows !== undefined && columns !== undefined) {
      const far = (step: number) => (isCommand && step !== 0 ? step * Infinity : step);
      return () => moveTo({ row: active.row + far(rows), column: active.column + far(columns) }, shiftKey);
    }
    if (isCommand && key.toLowerCase() === "z") return shiftKey ? draft?.redo : draft?.undo;
    if (isCommand && key === "y") return draft?.redo;
    if (key === "Enter" && shiftKey) return () => row && onOpen(row);
    if (key === "Enter" || key === "F2") return () => edit();
    if (key === " ") return () => row && onToggle(row);
    if (draft && (key === "Delete" || key === "Backspace")) return () => attempt(clearChanges(sheet, range));
    return [...key].length === 1 && !isCommand ? () => edit(key) : undefined;
  }

  function onKeyDown(event: KeyboardEvent) {
    const action = event.target === grid.current ? actionFor(event) : undefined;
    if (action) event.preventDefault();
    action?.();
  }

  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (document.activeElement !== grid.current || !event.clipboardData) return;
    event.preventDefault();
    if (event.type === "paste")
      return void (draft && attempt(pasteChanges(sheet, range, event.clipboardData)));
    try {
      copyRange(sheet, range, event.clipboardData);
    } catch (error) {
      toast.error(messageOf(error));
    }
  });

  useEffect(() => {
    const listener = (event: ClipboardEvent) => onClipboard(event);
    const types = ["paste", "copy"] as const;
    for (const type of types) document.addEventListener(type, listener);
    return () => types.forEach((type) => document.removeEventListener(type, listener));
  }, []);

  return {
    active,
    range,
    editing,
    moveTo,
    edit,
    finish,
    onKeyDown,
    onEditorKey,
    type: (text: string) => setEditing(editing && { ...editing, text }),
  };
}

export type Cursor = ReturnType<typeof useCursor>;

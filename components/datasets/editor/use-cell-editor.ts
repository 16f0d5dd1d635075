import { useRef, useState, type RefObject } from "react";
import type { Column } from "@/lib/core/dataset/columns";
import { looksLikeDocument } from "@/lib/core/values/json";
import { ID_COLUMN, setCells, typedInto, type Change } from "./draft";
import type { GridProps } from "./grid-props";
import { showFailure } from "./ranges";
import type { DraftControls } from "./use-draft";
import type { SheetRow } from "./use-sheet";

/** While `replacing` a cell by typing over it, the arrows leave the cell. While `amending` it, they move the caret. */
type Mode = "replacing" | "amending";

interface Edit {
  index: number;
  column: Column;
  /** Undefined until the row's page has loaded. */
  row: SheetRow | undefined;
  draft: DraftControls;
  isTouched: boolean;
}

/** The input is uncontrolled, so that a keystroke does not render the grid again. */
export function useCellEditor(
  { sheet, draft, cursor, onOpen }: GridProps,
  inputRef: RefObject<HTMLTextAreaElement | null>,
) {
  const [mode, setMode] = useState<Mode | null>(null);
  const edit = useRef<Edit>(null);

  const { row: index, column: position } = cursor.current.active;
  const column = sheet.columns[position] ?? ID_COLUMN;
  const isFixed =
    !draft || !!sheet.rowAt(index)?.isArchived || (column === ID_COLUMN && index < sheet.savedCount);

  const activeRow = () => (draft && index === sheet.rowCount ? sheet.blankRow() : sheet.rowAt(index));

  function begin(next: Mode) {
    if (!draft) return;
    edit.current = { index, column, row: activeRow(), draft, isTouched: false };
    setMode(next);
    cursor.select({ ...cursor.current, wrappedFrom: undefined });
  }

  function changesOf(row: SheetRow | undefined, column: Column, text: string): Change[] {
    const cell = row && typedInto(row.cellAt(column), text, sheet.isTurns(column));
    return row && cell ? setCells(row.key, [[column, cell]]) : [];
  }

  function onInput() {
    if (!edit.current) begin("replacing");
    const { current } = edit;
    if (!current) return;
    current.isTouched = true;
    current.row ??= sheet.rowAt(current.index);
    current.draft.hold(changesOf(current.row, current.column, inputRef.current?.value ?? ""));
  }

  /** Ends the edit, and returns whether that adds a row to the sheet. */
  function finish(keep: boolean): boolean {
    if (!edit.current || !inputRef.current) return false;
    const { index, column, row = sheet.rowAt(index), draft, isTouched } = edit.current;
    const text = inputRef.current.value;
    edit.current = null;
    inputRef.current.value = "";
    setMode(null);
    draft.hold([]);
    if (!keep || !isTouched) return false;

    if (!row) {
      sheet
        .loadRows(index, index)
        .then(([loaded]) => draft.apply(changesOf(loaded, column, text)), showFailure);
    }
    const changes = changesOf(row, column, text);
    draft.apply(changes);
    return changes.length > 0 && index === sheet.rowCount;
  }

  /** Edits the cell's value in place or, if the value does not suit a cell, opens the case. */
  function amend() {
    const row = activeRow();
    if (!row || !inputRef.current || edit.current) return;

    const cell = row.cellAt(column);
    const needsRoom = cell?.isCut || sheet.isTurns(column) || (cell?.isJson && looksLikeDocument(cell.text));
    if (isFixed || needsRoom) return onOpen(row.key);
    inputRef.current.value = cell?.text ?? "";
    inputRef.current.focus();
    begin("amending");
  }

  function breakLine() {
    const field = inputRef.current;
    field?.setRangeText("\n", field.selectionStart, field.selectionEnd, "end");
    onInput();
  }

  return { mode, setMode, isFixed, onInput, finish, amend, breakLine };
}

export type CellEditor = ReturnType<typeof useCellEditor>;

import { useRef, type KeyboardEvent } from "react";
import { afterEnter, afterShiftTab, afterTab, cursorAt, FIRST_COLUMN, jumpFrom, stepFrom } from "./cursor";
import type { GridProps } from "./grid-props";
import { applyLoaded, clearChanges } from "./ranges";
import type { CellEditor } from "./use-cell-editor";

/** What Safari reports for the key that ends a composition, after it has cleared `isComposing`. */
const COMPOSITION_KEY_CODE = 229;

type Action = (() => unknown) | undefined;

const hasCommand = ({ ctrlKey, metaKey, altKey }: KeyboardEvent) => (ctrlKey || metaKey) && !altKey;

/** On a layout without Latin letters, shortcuts go by the key's place. */
const letterOf = ({ key, code }: KeyboardEvent) =>
  (/^\p{ASCII}+$/u.test(key) ? key : code.replace("Key", "")).toLowerCase();

/** The grid's key handler. A key that has no action here is left to the text field. */
export function useGridKeys({ sheet, draft, cursor, onOpen, onToggle }: GridProps, editor: CellEditor) {
  const escapedAt = useRef<string>(null);
  const { current, last } = cursor;
  const place = `${current.active.row} ${current.active.column}`;

  function leaveCell({ key, shiftKey }: KeyboardEvent) {
    const limit = editor.finish(true) ? { ...last, row: last.row + 1 } : last;
    if (key === "Tab")
      return cursor.move(shiftKey ? afterShiftTab(current) : afterTab(current, limit), limit);
    if (key === "Enter" && !shiftKey) return cursor.move(afterEnter(current), limit);
    cursor.move(
      cursorAt(stepFrom(current.active, key === "Enter" ? "ArrowUp" : key) ?? current.active),
      limit,
    );
  }

  function whileTyping(event: KeyboardEvent): Action {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    const hasModifier = altKey || ctrlKey || metaKey;
    if (key === "Escape") return () => editor.finish(false);
    if (key === "F2") return () => editor.setMode(editor.mode === "amending" ? "replacing" : "amending");
    if (key === "Enter" && hasModifier) return editor.breakLine;

    const isStep = editor.mode === "replacing" && key.startsWith("Arrow") && !shiftKey;
    return !hasModifier && (key === "Enter" || key === "Tab" || isStep) ? () => leaveCell(event) : undefined;
  }

  function movement(event: KeyboardEvent): Action {
    const { key, shiftKey, altKey } = event;
    const from = shiftKey ? current.corner : current.active;
    const to = hasCommand(event) ? jumpFrom(from, key, sheet.rowCount - 1) : stepFrom(from, key);
    if (!to || altKey) return undefined;
    return () => cursor.move({ active: shiftKey ? current.active : to, corner: to });
  }

  function command(event: KeyboardEvent): Action {
    const row = sheet.rowAt(current.active.row);
    const all = { active: { row: 0, column: FIRST_COLUMN }, corner: { ...last, row: sheet.rowCount - 1 } };
    const commands: Record<string, Action> = {
      a: () => cursor.select(all),
      z: event.shiftKey ? draft?.redo : draft?.undo,
      y: draft?.redo,
      enter: () => row && onOpen(row.key),
    };
    return commands[letterOf(event)];
  }

  function whileSelected(event: KeyboardEvent): Action {
    const { key, shiftKey } = event;
    const row = sheet.rowAt(current.active.row);
    if (hasCommand(event)) return command(event);
    if (key === "Tab") return escapedAt.current === place ? undefined : () => leaveCell(event);
    if (key === "Enter" && (shiftKey || current.tabStart !== undefined)) return () => leaveCell(event);
    if (key === "Enter" || key === "F2") return editor.amend;
    if (key === " " && (shiftKey || editor.isFixed)) return () => draft && row && onToggle(row.key);
    if (key !== "Delete" && key !== "Backspace") return undefined;
    return () => draft && applyLoaded(draft, clearChanges(sheet, cursor.range));
  }

  return (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSITION_KEY_CODE) return;
    const action = editor.mode ? whileTyping(event) : (movement(event) ?? whileSelected(event));
    // Tab moves between cells, so the way out of the grid is Escape and then Tab.
    if (event.key !== "Shift") escapedAt.current = event.key === "Escape" && !editor.mode ? place : null;
    if (action) event.preventDefault();
    action?.();
  };
}

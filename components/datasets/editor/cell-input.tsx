import type { ComponentProps } from "react";
import { cn } from "../../ui/cn";
import type { CellPosition } from "./cursor";
import { ACTIVE_CELL_ID, FROZEN, ROW_HEIGHT } from "./grid-row";
import type { CellEditor } from "./use-cell-editor";

type Props = ComponentProps<"textarea"> & { place: CellPosition; editor: CellEditor; hasCells: boolean };

/**
 * The grid's one text field. It lies over the active cell and holds the focus, unseen until something is typed,
 * because an input method starts only in a field that already has the focus.
 */
export function CellInput({ place, editor, hasCells, ...props }: Props) {
  const { mode } = editor;

  return (
    <div
      style={{ top: (place.row + 1) * ROW_HEIGHT }}
      className="pointer-events-none absolute inset-x-0 z-5 grid grid-cols-(--columns)"
    >
      <textarea
        {...props}
        rows={1}
        autoCapitalize="off"
        aria-activedescendant={hasCells && !mode ? ACTIVE_CELL_ID : undefined}
        readOnly={editor.isFixed && !mode}
        onInput={editor.onInput}
        onMouseDown={() => mode && editor.setMode("amending")}
        onCompositionEnd={({ currentTarget }) =>
          mode === "replacing" && currentTarget.value === "" && editor.finish(false)
        }
        // The field stays the active element while another window has the focus, and the edit goes on afterwards.
        onBlur={({ target }) => document.activeElement !== target && editor.finish(true)}
        style={{ gridColumn: place.column + 1 }}
        className={cn(
          "field-sizing-content max-h-48 min-h-9 w-full resize-none bg-surface px-3 py-1.5 text-base outline-2 -outline-offset-2 outline-accent-ink sm:py-2 sm:text-sm",
          place.column === 0 && FROZEN,
          mode ? "pointer-events-auto shadow-lg select-text" : "opacity-0",
        )}
      />
    </div>
  );
}

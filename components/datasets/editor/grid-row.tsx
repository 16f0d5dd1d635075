import { Maximize2 } from "lucide-react";
import type { CSSProperties } from "react";
import type { GridCell } from "@/lib/core/dataset/cell";
import { columnTitle } from "@/lib/core/dataset/columns";
import { preview } from "@/lib/core/text";
import { cn } from "../../ui/cn";
import { Blank } from "../../ui/value";
import { ID_COLUMN } from "./draft";
import type { Cursor } from "./use-cursor";
import type { Sheet, SheetRow } from "./use-sheet";

export const ROW_HEIGHT = 36;

interface Props {
  index: number;
  sheet: Sheet;
  cursor: Cursor;
  selected: Set<string>;
  style: CSSProperties;
  onOpen(row: SheetRow): void;
  onToggle?(row: SheetRow): void;
}

export function GridRow({ index, sheet, cursor, selected, style, onOpen, onToggle }: Props) {
  const row = sheet.rowAt(index);
  const { active, range, editing } = cursor;

  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      style={style}
      className={cn("group/row absolute inset-x-0 grid h-9 border-b", row?.isNew && "bg-good-soft/60")}
    >
      {sheet.columns.map((column, position) => {
        const isActive = index === active.row && position === active.column;
        const isInRange =
          index >= range.top && index <= range.bottom && position >= range.left && position <= range.right;

        return (
          <div
            key={column}
            role="gridcell"
            id={isActive ? "active-cell" : undefined}
            aria-selected={isInRange}
            onMouseDown={(event) =>
              !(isActive && editing) && cursor.moveTo({ row: index, column: position }, event.shiftKey)
            }
            onDoubleClick={() => !editing && cursor.edit()}
            className={cn(
              "relative flex min-w-0 items-center gap-2.5 border-r px-3 last:border-r-0",
              row?.isEdited(column) && !row.isNew && "bg-warn-soft font-medium",
              row?.isArchived && "text-muted line-through",
              isInRange && !isActive && "bg-accent-soft",
              isActive && "-outline-offset-2 outline-accent-ink group-focus-within/grid:outline-2",
            )}
          >
            {column === ID_COLUMN && row && onToggle && (
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={`Select row ${index + 1}`}
                className="size-4 shrink-0 accent-accent"
                checked={selected.has(row.key)}
                onChange={() => onToggle(row)}
              />
            )}
            {row ? (
              <CellText cell={row.cellAt(column)} ifMissing={column === ID_COLUMN ? "New" : undefined} />
            ) : (
              position === 1 && (
                <Blank>{index < sheet.rowCount ? "Loading…" : "Type or paste a new case"}</Blank>
              )
            )}
            {column === ID_COLUMN && row && (
              <button
                type="button"
                tabIndex={-1}
                aria-label={`Open row ${index + 1}`}
                onClick={() => onOpen(row)}
                className="-mr-1.5 ml-auto grid size-6 shrink-0 place-items-center rounded text-muted opacity-0 group-hover/row:opacity-100 hover:bg-raised pointer-coarse:opacity-100"
              >
                <Maximize2 className="size-3.5" aria-hidden />
              </button>
            )}
            {isActive && editing && (
              <CellEditor cursor={cursor} label={`Edit ${columnTitle(sheet.nameOf(column))}`} />
            )}
          </div>
        );
      })}
    </div>
  );
}

function CellText({ cell, ifMissing }: { cell: GridCell | null; ifMissing?: string }) {
  if (!cell) return ifMissing && <Blank>{ifMissing}</Blank>;
  if (cell.text === "") return <Blank />;
  return (
    <span className={cn("truncate", cell.isJson && "font-mono text-xs text-accent-ink")}>
      {preview(cell.text)}
    </span>
  );
}

function CellEditor({ cursor, label }: { cursor: Cursor; label: string }) {
  return (
    <textarea
      autoFocus
      aria-label={label}
      value={cursor.editing?.text}
      onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
      onChange={({ target }) => cursor.type(target.value)}
      onKeyDown={cursor.onEditorKey}
      onBlur={() => cursor.finish(true)}
      className="absolute top-0 left-0 z-5 field-sizing-content max-h-48 min-h-full w-full resize-none bg-surface px-3 py-2 font-normal shadow-lg outline-2 -outline-offset-2 outline-accent-ink select-text"
    />
  );
}

import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { cn } from "../../ui/cn";
import { ID_COLUMN } from "./draft";
import { GridRow, ROW_HEIGHT } from "./grid-row";
import { useCursor } from "./use-cursor";
import type { DraftControls } from "./use-draft";
import type { Sheet, SheetRow } from "./use-sheet";

interface Props {
  sheet: Sheet;
  draft: DraftControls | null;
  selected: Set<string>;
  onToggle(row: SheetRow): void;
  onToggleAll(): void;
  onOpen(row: SheetRow): void;
  onColumn(column: Column): void;
}

const widthOf = (column: Column) =>
  column === ID_COLUMN ? 11 : splitColumn(column)?.part === "input" ? 20 : 12;

export function Grid({ sheet, draft, selected, onToggle, onToggleAll, onOpen, onColumn }: Props) {
  const grid = useRef<HTMLDivElement>(null);
  const cursor = useCursor({ sheet, draft, grid, onOpen, onToggle });
  const { active, editing } = cursor;
  const count = sheet.rowCount + (draft ? 1 : 0);

  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => grid.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    // The active row stays mounted wherever the grid is scrolled, so that what is being typed is not lost.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), ...(active.row < count ? [active.row] : [])])].sort(
        (a, b) => a - b,
      ),
  });

  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const { showRange } = sheet;
  useEffect(() => {
    // A drag of the scroll bar passes many pages that nobody will read.
    const timer = setTimeout(() => showRange(Math.max(0, startIndex - 20), endIndex + 20), 40);
    return () => clearTimeout(timer);
  }, [startIndex, endIndex, showRange]);

  const isEditing = editing !== null;
  const wasEditing = useRef(false);
  useEffect(() => {
    if (wasEditing.current && !isEditing && document.activeElement === document.body) grid.current?.focus();
    wasEditing.current = isEditing;
    if (grid.current?.contains(document.activeElement))
      document.getElementById("active-cell")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active.row, active.column, isEditing]);

  const widths = sheet.columns.map(widthOf);
  const layout = {
    gridTemplateColumns: widths
      .map((width, index) => (index === 0 ? `${width + 2}rem` : `minmax(${width}rem, ${width}fr)`))
      .join(" "),
    minWidth: `${widths.reduce((a, b) => a + b, 2)}rem`,
  };

  return (
    <div
      ref={grid}
      role="grid"
      aria-label="Cases"
      aria-rowcount={count + 1}
      aria-activedescendant={count > 0 ? "active-cell" : undefined}
      aria-readonly={!draft}
      tabIndex={0}
      onKeyDown={cursor.onKeyDown}
      className="group/grid h-[max(20rem,calc(100dvh-16.5rem))] scroll-pt-9 overflow-auto rounded-lg border bg-surface outline-none select-none"
    >
      <div
        role="row"
        aria-rowindex={1}
        style={layout}
        className="sticky top-0 z-10 grid h-9 border-b bg-surface text-xs font-medium text-muted"
      >
        {sheet.columns.map((column) => (
          <div
            role="columnheader"
            key={column}
            className="flex min-w-0 items-center gap-2.5 border-r px-3 last:border-r-0"
          >
            {column === ID_COLUMN && draft && (
              <input
                type="checkbox"
                aria-label="Select all"
                className="size-4 accent-accent"
                checked={selected.size > 0}
                onChange={onToggleAll}
              />
            )}
            <Heading
              column={sheet.nameOf(column)}
              onClick={draft && splitColumn(column) ? () => onColumn(column) : undefined}
            />
          </div>
        ))}
      </div>

      <div
        role="rowgroup"
        className="relative"
        style={{ height: virtualizer.getTotalSize(), minWidth: layout.minWidth }}
      >
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <GridRow
            key={index}
            {...{ index, sheet, cursor, selected, onOpen }}
            onToggle={draft ? onToggle : undefined}
            style={{ ...layout, top: start }}
          />
        ))}
      </div>
    </div>
  );
}

function Heading({ column, onClick }: { column: Column; onClick?(): void }) {
  const part = splitColumn(column)?.part;
  const title = (
    <>
      <span className="truncate text-ink">{columnTitle(column)}</span>{" "}
      <span className="font-normal">{part === "spec" ? "setting" : part}</span>
    </>
  );
  const className = "flex h-full min-w-0 flex-1 items-center gap-1.5 -outline-offset-2";
  if (!onClick) return <span className={className}>{title}</span>;
  return (
    <button
      type="button"
      title="Rename or remove"
      className={cn(className, "hover:underline")}
      onClick={onClick}
    >
      {title}
    </button>
  );
}

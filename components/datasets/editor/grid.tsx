import { useEffect, useId, useRef, type CSSProperties, type MouseEvent } from "react";
import { flushSync } from "react-dom";
import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { sum } from "@/lib/core/stats/moments";
import { CellInput } from "./cell-input";
import { cursorAt } from "./cursor";
import { ID_COLUMN } from "./draft";
import { GridHeader } from "./grid-header";
import type { GridProps } from "./grid-props";
import { GridRow, ROW_HEIGHT } from "./grid-row";
import { PasteDialog } from "./paste-dialog";
import { useCellEditor } from "./use-cell-editor";
import { useClipboard } from "./use-clipboard";
import { placeOf, useDragSelect } from "./use-drag-select";
import { useGridKeys } from "./use-grid-keys";
import { useVisibleRows } from "./use-visible-rows";

function layoutOf([, ...columns]: Column[]) {
  const widths = columns.map((column) => (splitColumn(column)?.part === "input" ? 20 : 12));
  return {
    "--columns": ["var(--id-width)", ...widths.map((width) => `minmax(${width}rem, ${width}fr)`)].join(" "),
    minWidth: `calc(var(--id-width) + ${sum(widths)}rem)`,
  } as CSSProperties;
}

export function Grid(props: GridProps) {
  const { sheet, draft, cursor } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const inputRef = useRef<HTMLTextAreaElement>(null);
  const isTouch = useRef(false);
  const { active, corner } = cursor.current;
  const count = cursor.last.row + 1;

  const rows = useVisibleRows(scroller, sheet, count, [active.row, corner.row]);
  const editor = useCellEditor(props, inputRef);
  const onKeyDown = useGridKeys(props, editor);
  const clipboard = useClipboard(props);
  const startDrag = useDragSelect(scroller, cursor, ROW_HEIGHT);

  const { revealed } = cursor;
  useEffect(() => {
    scroller.current
      ?.querySelector(`[data-row="${revealed?.row}"][data-column="${revealed?.column}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [revealed]);

  function onMouseDown(event: MouseEvent) {
    const target = event.target as Element;
    const place = placeOf(target);
    if (!place) return;
    event.preventDefault();
    // Blurring ends the edit, and makes an input method commit what it was composing.
    inputRef.current?.blur();
    const isControl = target.closest("input, button") !== null;
    const isActive = place.row === active.row && place.column === active.column;
    if (isTouch.current && isActive && !isControl) return editor.amend();

    cursor.select(event.shiftKey ? { active, corner: place } : cursorAt(place));
    // On a touch screen, focusing opens the keyboard, so wait for a second tap.
    if (isTouch.current) return;
    inputRef.current?.focus({ preventScroll: true });
    if (event.button === 0 && !isControl) startDrag();
  }

  return (
    <>
      <div
        ref={scroller}
        className="group/grid isolate h-[max(20rem,calc(100dvh-16.5rem))] scroll-pt-9 overflow-auto rounded-lg border bg-surface [--id-width:7.5rem] md:[--id-width:13rem]"
      >
        <div className="relative" style={layoutOf(sheet.columns)}>
          <div
            id={id}
            role="grid"
            aria-label="Cases"
            aria-rowcount={count + 1}
            aria-multiselectable
            aria-readonly={!draft}
            className="select-none"
          >
            <GridHeader {...props} />
            <div
              role="rowgroup"
              className="relative"
              style={{ height: count * ROW_HEIGHT }}
              onPointerDown={({ pointerType }) => (isTouch.current = pointerType === "touch")}
              onMouseDown={onMouseDown}
              onDoubleClick={({ target }) =>
                !isTouch.current && !(target as Element).closest("input, button") && editor.amend()
              }
            >
              {rows.map((index) => (
                <GridRow key={index} index={index} {...props} />
              ))}
            </div>
          </div>
          <CellInput
            ref={inputRef}
            place={active}
            hasCells={count > 0}
            aria-label={`${columnTitle(sheet.nameOf(sheet.columns[active.column] ?? ID_COLUMN))}, row ${active.row + 1}`}
            aria-description="Tab goes to the next cell. To leave the sheet, press Escape and then Tab."
            aria-controls={id}
            {...{ editor, onKeyDown }}
            {...(editor.mode ? {} : clipboard.handlers)}
          />
        </div>
      </div>
      {clipboard.unplaced && draft && (
        <PasteDialog
          sheet={sheet}
          block={clipboard.unplaced}
          range={cursor.range}
          onChange={draft.apply}
          onClose={() => {
            flushSync(clipboard.dropUnplaced);
            inputRef.current?.focus({ preventScroll: true });
          }}
        />
      )}
    </>
  );
}

import { useState, type ClipboardEvent } from "react";
import { toast } from "sonner";
import type { GridProps } from "./grid-props";
import { filledWidthOf, hasHeader, pasteChanges, readBlock, tiled, widthOf, type Block } from "./paste";
import { applyLoaded, CELLS_TYPE, clearChanges, copyRange, loadRange, showFailure } from "./ranges";

export function useClipboard({ sheet, draft, cursor }: GridProps) {
  const [unplaced, setUnplaced] = useState<Block | null>(null);
  const { range } = cursor;

  async function copy({ type, clipboardData }: ClipboardEvent) {
    if (copyRange(sheet, range, clipboardData))
      return draft && type === "cut" ? applyLoaded(draft, clearChanges(sheet, range)) : undefined;

    await loadRange(sheet, range.top, range.bottom);
    // `navigator.clipboard` is missing on plain HTTP. `execCommand` works for a few seconds after a keypress.
    if (!document.execCommand(type)) toast(`Those rows had to be loaded. Now ${type} them again.`);
  }

  function onCopy(event: ClipboardEvent) {
    event.preventDefault();
    copy(event).catch(showFailure);
  }

  function onPaste(event: ClipboardEvent) {
    event.preventDefault();
    if (!draft || !event.clipboardData.types.some((type) => type === "text/plain" || type === CELLS_TYPE))
      return;
    const { top, left } = range;
    const pasted = readBlock(event.clipboardData);
    if (hasHeader(sheet, pasted) || left + filledWidthOf(pasted) > sheet.columns.length)
      return setUnplaced(pasted);

    const block = tiled(pasted, range);
    const columns = sheet.columns.slice(left, left + widthOf(block));
    void applyLoaded(draft, pasteChanges(sheet, top, block, columns));
    cursor.select({
      active: { row: top, column: left },
      corner: { row: top + block.length - 1, column: left + columns.length - 1 },
      tabStart: cursor.current.tabStart,
    });
  }

  return {
    handlers: { onCopy, onCut: onCopy, onPaste },
    /** A paste that has a header or is wider than the sheet, held while the user says where its columns go. */
    unplaced,
    dropUnplaced: () => setUnplaced(null),
  };
}

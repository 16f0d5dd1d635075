import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, type RefObject } from "react";
import { ROW_HEIGHT } from "./grid-row";
import type { Sheet } from "./use-sheet";

/** The indexes of the rows to render: those in view, which this also loads, and the `pinned` ones. */
export function useVisibleRows(
  scroller: RefObject<HTMLElement | null>,
  sheet: Sheet,
  count: number,
  pinned: number[],
) {
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const { showRange } = sheet;
  useEffect(() => {
    // Debounced, since dragging the scroll bar passes many pages that nobody will read.
    const timer = setTimeout(() => showRange(Math.max(0, startIndex - 20), endIndex + 20), 40);
    return () => clearTimeout(timer);
  }, [startIndex, endIndex, showRange]);

  const indexes = new Set([...virtualizer.getVirtualIndexes(), ...pinned.filter((index) => index < count)]);
  return [...indexes].sort((a, b) => a - b);
}

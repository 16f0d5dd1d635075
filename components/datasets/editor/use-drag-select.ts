import { useEffect, useEffectEvent, useState, type RefObject } from "react";
import { flushSync } from "react-dom";
import { clamp } from "@/lib/core/stats/intervals";
import type { CellPosition } from "./cursor";
import type { CursorControls } from "./use-cursor";

/** Keeps a point clear of the scroller's border. */
const INSET = 2;

/** How far the grid scrolls in a frame, for each pixel that the pointer is outside it. */
const SCROLL_SPEED = 0.5;

export function placeOf(element: Element | null): CellPosition | undefined {
  const { row, column } = element?.closest<HTMLElement>("[role=gridcell]")?.dataset ?? {};
  return row && column ? { row: Number(row), column: Number(column) } : undefined;
}

/** Returns a function that starts a drag. The range follows the pointer until the button is released. */
export function useDragSelect(
  scroller: RefObject<HTMLElement | null>,
  cursor: CursorControls,
  headerHeight: number,
) {
  const [isDragging, setDragging] = useState(false);

  const follow = useEffectEvent(({ clientX, clientY }: MouseEvent) => {
    const box = scroller.current;
    if (!box) return;
    const { left, top } = box.getBoundingClientRect();
    const x = clamp(clientX, [left + INSET, left + box.clientWidth - INSET]);
    const y = clamp(clientY, [top + headerHeight + INSET, top + box.clientHeight - INSET]);
    box.scrollBy((clientX - x) * SCROLL_SPEED, (clientY - y) * SCROLL_SPEED);

    const place = placeOf(document.elementFromPoint(x, y));
    const { active, corner } = cursor.current;
    if (place && (place.row !== corner.row || place.column !== corner.column))
      cursor.select({ active, corner: place });
  });

  useEffect(() => {
    if (!isDragging) return;
    let frame = 0;
    // Runs again on each frame, so that a pointer held outside the grid keeps it scrolling.
    function onMove(event: MouseEvent) {
      cancelAnimationFrame(frame);
      if (event.buttons === 0) return setDragging(false);
      follow(event);
      frame = requestAnimationFrame(() => onMove(event));
    }
    const listening = new AbortController();
    window.addEventListener("mousemove", onMove, { signal: listening.signal });
    window.addEventListener("mouseup", () => flushSync(() => setDragging(false)), {
      signal: listening.signal,
    });
    return () => {
      listening.abort();
      cancelAnimationFrame(frame);
    };
  }, [isDragging]);

  return () => setDragging(true);
}

import { Highlighter as HighlighterIcon } from "lucide-react";
import { useEffect, useState, type RefObject } from "react";
import type { Highlight } from "@/lib/core/review/highlight";
import { Button } from "../../../ui/button";
import { Kbd } from "../../../ui/kbd";
import { useShortcuts } from "../../../ui/use-shortcuts";
import type { textTools } from "./text-tools";

type Selected = Pick<Highlight, "passage" | "side">;

/** With no network nothing happens, and the next use tries again. */
const withTools = (work: (tools: typeof textTools) => void) =>
  void import("./text-tools").then(
    ({ textTools: tools }) => work(tools),
    () => {},
  );

/** Keeps the highlights marked in `texts`, also as parts of it open and close. */
export function usePainted(
  texts: RefObject<HTMLElement | null>,
  style: string,
  highlights: Highlight[] = [],
): void {
  const marked = JSON.stringify(
    highlights.flatMap(({ passage, side }) => (passage ? { passage, side } : [])),
  );

  useEffect(() => {
    const container = texts.current;
    if (!container || marked === "[]") return;

    let current = JSON.parse(marked) as Highlight[];
    const repaint = () => withTools(({ paint }) => paint(container, style, current));
    const observer = new MutationObserver(repaint);
    observer.observe(container, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["open"],
    });
    repaint();
    return () => {
      observer.disconnect();
      current = [];
      repaint();
    };
  }, [texts, style, marked]);
}

interface Props {
  texts: RefObject<HTMLElement | null>;
  onAdd(selected: Selected): void;
}

/** Offers to highlight whatever is selected in `texts`, by mouse, touch or keyboard. */
export function Highlighter({ texts, onAdd }: Props) {
  const [selected, setSelected] = useState<Selected>();
  const [isByKeys, setByKeys] = useState(false);

  function add() {
    if (!selected) return;
    getSelection()?.removeAllRanges();
    setSelected(undefined);
    setByKeys(false);
    onAdd(selected);
  }

  function start() {
    setByKeys(true);
    withTools(({ startSelecting }) => texts.current && startSelecting(texts.current));
  }

  useShortcuts({ keys: { h: selected ? add : start } });

  useEffect(() => {
    function read() {
      if (!getSelection()?.isCollapsed)
        return withTools(({ selectedPassage }) =>
          setSelected(selectedPassage(texts.current ?? document.head)),
        );
      setSelected(undefined);
      setByKeys(false);
    }

    function move(event: KeyboardEvent) {
      if (!isByKeys || event.ctrlKey || event.metaKey || !/^(Arrow|Enter|Escape)/.test(event.key)) return;
      // Escape would also close a side sheet, and the arrows change an answer.
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Enter") add();
      else if (event.key === "Escape") getSelection()?.removeAllRanges();
      else withTools(({ moveSelection }) => texts.current && moveSelection(texts.current, event));
    }

    const listening = new AbortController();
    document.addEventListener("selectionchange", read, { signal: listening.signal });
    window.addEventListener("keydown", move, { signal: listening.signal, capture: true });
    return () => listening.abort();
  });

  if (!selected) return null;
  return (
    <div className="fixed inset-x-0 bottom-20 z-30 mx-auto flex w-fit max-w-[calc(100vw-2rem)] items-center gap-3 rounded-lg border bg-surface p-1.5 shadow-lg select-none">
      {isByKeys && (
        <p role="status" className="pl-2 text-xs text-muted">
          <span className="sr-only">{selected.passage?.quote.replace(/\.$/, "")}. </span>
          <span aria-hidden>↑ ↓ sentence · ← → word · Shift extends</span>
        </p>
      )}
      <Button
        variant="primary"
        className="pointer-coarse:h-11"
        icon={<HighlighterIcon />}
        onPointerDown={(event) => event.preventDefault()}
        onClick={add}
      >
        Highlight <Kbd>H</Kbd>
      </Button>
    </div>
  );
}

import { useMemo, useState, type ReactNode } from "react";
import { asText, tryParseTypedJson } from "@/lib/core/values/json";
import { formatCount } from "@/lib/core/values/text";
import { Button } from "../ui/button";
import { Value } from "../ui/value";

/** An object or a list is laid out, with its numbers as they were written. Any other text stays as it is. */
export function indented(text: string): string {
  try {
    return asText((/^\s*[[{]/.test(text) && tryParseTypedJson(text)) || text, 2);
  } catch {
    // Nested too deeply to lay out.
    return text;
  }
}

/** The first 16 lines, of which a long one counts for several. */
const START = /^(?:[^\n]{0,80}\n?){16}/;

/** A long text shows its start. Code is in a fixed-width font, and laid out if it is JSON. */
export function TraceText({
  text,
  isCode = false,
  className,
}: {
  text: string;
  isCode?: boolean;
  className?: string;
}) {
  const shown = useMemo(() => (isCode ? indented(text) : text), [text, isCode]);
  const start = START.exec(shown)?.[0].length ?? 0;
  const atFirst = shown.length > start * 1.25 ? start : Infinity;
  return <Value text={shown} isJson={isCode} {...{ atFirst, className }} />;
}

/** Draws a long list a page at a time. */
export function usePages<Item>(items: Item[], size: number, noun: string): [Item[], ReactNode] {
  const [count, setCount] = useState(size);
  const left = items.length - count;
  const more = left > 0 && (
    <Button className="justify-self-center" onClick={() => setCount(count * 2)}>
      Show {left > count ? `${formatCount(count)} of ${formatCount(left)}` : formatCount(left)} more {noun}
      {left > 1 && "s"}
    </Button>
  );
  return [items.slice(0, count), more];
}

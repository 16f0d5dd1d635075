import { useMemo, useState, type ReactNode } from "react";
import { asText, looksLikeDocument, tryParseTypedJson } from "@/lib/core/values/json";
import { formatCount, plural } from "@/lib/core/values/text";
import { Button } from "../ui/button";
import { Markable } from "../ui/markable";
import { Value } from "../ui/value";

/** An object or a list is laid out, with its numbers as they were written. Any other text stays as it is. */
export function indented(text: string): string {
  try {
    return asText((looksLikeDocument(text) && tryParseTypedJson(text)) || text, 2);
  } catch {
    // Nested too deeply to lay out.
    return text;
  }
}

/** A terminal's colours, as test runners print them. The raw view still has them. */
// eslint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;]*m/g;

/** The first 10 lines, of which a long one counts for several. */
const START = /^(?:[^\n]{0,80}\n?){10}/;

interface TraceTextProps {
  text: string;
  /** Its name in a highlight. */
  part?: string;
  isCode?: boolean;
  className?: string;
}

/** A long text shows its start. Code is in a fixed-width font, and laid out if it is JSON. */
export function TraceText({ text, part, isCode = false, className }: TraceTextProps) {
  const shown = useMemo(() => (isCode ? indented(text) : text).replace(COLOURS, ""), [text, isCode]);
  const start = START.exec(shown)?.[0].length ?? 0;
  const atFirst = shown.length > start * 1.5 ? start : Infinity;
  return (
    <Markable part={part} text={shown}>
      <Value text={shown} isJson={isCode} {...{ atFirst, className }} />
    </Markable>
  );
}

const LEAST_ADDED = 50;

/** Draws a long list in growing pages. `noun` names one of the rest, such as "more file". */
export function usePages<Item>(items: Item[], atFirst: number, noun: string): [Item[], ReactNode] {
  const [count, setCount] = useState(atFirst);
  const left = items.length - count;
  const added = Math.max(count, LEAST_ADDED);
  const more = left > 0 && (
    <Button className="justify-self-center" onClick={() => setCount(count + added)}>
      Show {left > added && `${formatCount(added)} of `}
      {plural(left, noun)}
    </Button>
  );
  return [items.slice(0, count), more];
}

// Relates the characters that an element shows to those of the text that it was rendered from.
import { sourceOf } from "../../../ui/markable";

/** How many characters that are neither shown nor declared as marks may lie between two that are, spaces aside. */
const MOST_SKIPPED = 40;

const isSpace = (character = "") => /\s/.test(character);

export interface ShownText {
  source: string;
  /** All that the element shows of its source, with a line break between blocks. */
  text: string;
  /** For each UTF-16 unit of `text`: where it is on the page, and its index in the source or -1. */
  places: { node: Node; offset: number; index: number }[];
}

export function shownTextOf(root: HTMLElement): ShownText {
  const shown: ShownText = { source: sourceOf(root), text: "", places: [] };
  const { source, places } = shown;
  let cursor = 0;

  /** Moves past the next such character of the source, and gives its index. */
  function take(character: string): number {
    if (isSpace(character)) return isSpace(source[cursor]) ? cursor++ : -1;
    for (let at = cursor, skipped = 0; at < source.length && skipped <= MOST_SKIPPED; at++) {
      if (source[at] === character || (source[at] === "\0" && character === "␀"))
        return (cursor = at + 1) - 1;
      if (!isSpace(source[at])) skipped++;
    }
    return -1;
  }

  function visit(node: Node): void {
    if (node instanceof Text) {
      shown.text += node.data;
      for (const [offset, unit] of node.data.split("").entries())
        places.push({ node, offset, index: take(unit) });
    }
    if (!(node instanceof HTMLElement) || node.matches("button")) return;

    const { before = "", after = "", standsIn } = node.dataset;
    before.split("").forEach(take);
    if (!standsIn) node.childNodes.forEach(visit);
    after.split("").forEach(take);
    if (node.matches("p, li, pre, td, th, br")) {
      shown.text += "\n";
      places.push({ node, offset: node.childNodes.length, index: -1 });
    }
  }
  visit(root);
  return shown;
}

/** The range from the first of these places to the last. */
export function rangeOf(places: ShownText["places"]): Range | undefined {
  const texts = places.filter(({ node }) => node instanceof Text);
  const first = texts[0];
  const last = texts.at(-1);
  if (!first || !last) return undefined;

  const range = new Range();
  range.setStart(first.node, first.offset);
  range.setEnd(last.node, last.offset + 1);
  return range;
}

export const markablesIn = (container: Element) =>
  [...container.querySelectorAll<HTMLElement>("[data-part]")].filter((element) => element.checkVisibility());

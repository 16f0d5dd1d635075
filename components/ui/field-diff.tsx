import { diffWordsWithSpace } from "diff";
import { cn } from "./cn";
import { Blank } from "./value";

type Cell = { text: string; isJson?: boolean; isCut?: boolean } | null;

type Cells = readonly (Cell | undefined)[];

/** Texts that differ in more words than this are shown whole, with nothing marked. */
const MOST_EDITS = 200;

interface FieldDiffProps {
  fields: { title: string; cells: Cells }[];
  titles: [string, string];
  /** The text shown for a field that one side lacks. */
  absent?: string;
}

export function FieldDiff({ fields, titles, absent = "Missing" }: FieldDiffProps) {
  return (
    <dl className="grid grid-cols-1 gap-2">
      {fields.map(({ title, cells }, index) => (
        <div
          key={index}
          className="grid grid-cols-1 gap-x-3 gap-y-1 md:grid-cols-[9rem_minmax(0,1fr)_minmax(0,1fr)]"
        >
          <dt className={cn("wrap-anywhere text-muted", index === 0 ? "md:pt-7" : "md:pt-2")}>{title}</dt>
          {markedTexts(cells).map((text, side) => (
            <dd key={side} className="grid grid-cols-1 content-start gap-1">
              <span className={cn("text-xs text-muted", index > 0 && "md:sr-only")}>{titles[side]}</span>
              <p
                dir="auto"
                className={cn(
                  "rounded-md px-3 py-2 wrap-anywhere whitespace-pre-wrap",
                  cells[side] ? "bg-raised" : "border border-dashed",
                  cells[side]?.isJson && "font-mono text-xs/5",
                )}
              >
                {text || <Blank>{cells[side] ? "Empty" : absent}</Blank>}
                {cells[side]?.isCut && "…"}
              </p>
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}

/** Each side's text, with the words marked that the other lacks. `isNeutral` avoids red and green beside scores. */
export function markedTexts([first, second]: Cells, isNeutral = false) {
  const parts =
    first?.text && second?.text && diffWordsWithSpace(first.text, second.text, { maxEditLength: MOST_EDITS });
  if (!parts) return [first?.text, second?.text];

  return (["removed", "added"] as const).map((own) => {
    const Mark = own === "removed" ? "del" : "ins";
    const side = parts.filter((part) => part[own] || !(part.added || part.removed));
    // A space between two marked words is marked too, so that they read as one phrase.
    const isMarked = (index: number) =>
      side[index]?.[own] || (side[index]?.value === " " && side[index - 1]?.[own] && side[index + 1]?.[own]);

    return side.map(({ value }, index) =>
      isMarked(index) ? (
        <Mark
          key={index}
          className={cn(
            "no-underline",
            isNeutral ? "bg-accent/20" : own === "removed" ? "bg-bad/20" : "bg-good/20",
          )}
        >
          {value}
        </Mark>
      ) : (
        value
      ),
    );
  });
}

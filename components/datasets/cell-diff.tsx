import type { CaseDiff } from "@/lib/actions/views";
import { columnTitle } from "@/lib/core/dataset/columns";
import { Blank, Value } from "../ui/value";

/** Some columns of one case, in two states. */
export function CellDiff({ columns, titles }: { columns: CaseDiff["columns"]; titles: [string, string] }) {
  return (
    <dl className="grid grid-cols-1 gap-2">
      {columns.map(({ column, cells }) => (
        <div
          key={column}
          className="grid grid-cols-1 gap-x-3 gap-y-1 md:grid-cols-[9rem_minmax(0,1fr)_minmax(0,1fr)]"
        >
          <dt className="truncate text-muted md:pt-7">{columnTitle(column)}</dt>
          {cells.map((cell, side) => (
            <dd key={side} className="grid grid-cols-1 content-start gap-1">
              <span className="text-xs text-muted">{titles[side]}</span>
              {cell ? (
                <Value text={cell.isCut ? `${cell.text}…` : cell.text} isJson={cell.isJson} />
              ) : (
                <p className="rounded-md border border-dashed px-3 py-2">
                  <Blank>Missing</Blank>
                </p>
              )}
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}

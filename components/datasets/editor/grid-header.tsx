import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { cn } from "../../ui/cn";
import { ID_COLUMN } from "./draft";
import type { GridProps } from "./grid-props";
import { FROZEN } from "./grid-row";

export function GridHeader({ sheet, draft, selected, onToggleAll, onColumn }: GridProps) {
  return (
    <div
      role="row"
      aria-rowindex={1}
      className="sticky top-0 z-10 grid h-9 grid-cols-(--columns) border-b bg-surface text-xs font-medium text-muted"
    >
      {sheet.columns.map((column) => (
        <div
          role="columnheader"
          key={column}
          className={cn(
            "flex min-w-0 items-center gap-2.5 border-r bg-surface px-3 last:border-r-0",
            column === ID_COLUMN && FROZEN,
          )}
        >
          {column === ID_COLUMN && draft && (
            <input
              type="checkbox"
              aria-label="Select all"
              className="size-4 accent-accent"
              checked={selected.size > 0}
              onChange={onToggleAll}
            />
          )}
          <Heading
            column={sheet.nameOf(column)}
            onClick={draft && splitColumn(column) ? () => onColumn(column) : undefined}
          />
        </div>
      ))}
    </div>
  );
}

function Heading({ column, onClick }: { column: Column; onClick?(): void }) {
  const part = splitColumn(column)?.part;
  const title = (
    <>
      <span className="truncate text-ink">{columnTitle(column)}</span>{" "}
      <span className="font-normal">{part === "spec" ? "setting" : part}</span>
    </>
  );
  const className = "flex h-full min-w-0 flex-1 items-center gap-1.5 -outline-offset-2";
  if (!onClick) return <span className={className}>{title}</span>;
  return (
    <button
      type="button"
      title="Rename or remove"
      className={cn(className, "hover:underline")}
      onClick={onClick}
    >
      {title}
    </button>
  );
}

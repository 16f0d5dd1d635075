import type { ComponentProps } from "react";
import { cn } from "./cn";
import { Link } from "./link";

/** Scrolls sideways where the screen is narrower than the table. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    <div
      role="region"
      aria-label={label}
      tabIndex={0}
      className="relative overflow-x-auto rounded-[inherit] -outline-offset-2"
    >
      <table className={cn("w-full min-w-160 table-fixed text-left", className)} {...props} />
    </div>
  );
}

/** For a column that a phone does without. Its table also takes `max-sm:min-w-0`. */
export const WIDE_ONLY = "max-sm:hidden";

export function Th({ className, ...props }: ComponentProps<"th">) {
  return (
    <th
      scope="col"
      className={cn("h-9 truncate px-3 text-xs font-medium text-muted first:pl-4 last:pr-4", className)}
      {...props}
    />
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">) {
  return (
    <tr className={cn("relative border-t has-[[data-opens-row]]:hover:bg-raised/60", className)} {...props} />
  );
}

export function Td({ className, ...props }: ComponentProps<"td">) {
  return <td className={cn("h-10 truncate px-3 first:pl-4 last:pr-4", className)} {...props} />;
}

const COVERS_ROW =
  "min-w-0 truncate text-left font-medium outline-none after:absolute after:inset-0 focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-accent-ink focus-visible:after:outline-solid";

/** A link that the whole row is the target of. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>) {
  return <Link data-opens-row className={cn(COVERS_ROW, className)} {...props} />;
}

export function RowButton({ className, ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      data-opens-row
      className={cn(COVERS_ROW, "block max-w-full", className)}
      {...props}
    />
  );
}

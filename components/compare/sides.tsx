import type { ReactNode } from "react";
import { cn } from "../ui/cn";

export const SIDES = ["baseline", "candidate"] as const;

export type Side = (typeof SIDES)[number];

/** An arm's name behind its letter: A for the baseline, B for the candidate. */
export function SideName({ side, children }: { side: Side; children?: ReactNode }) {
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      <span
        title={side}
        className={cn(
          "grid size-4.5 shrink-0 place-items-center rounded text-[11px] font-semibold",
          side === "baseline" ? "bg-line text-ink" : "bg-accent text-white",
        )}
      >
        {side === "baseline" ? "A" : "B"}
      </span>{" "}
      <span className="truncate">{children}</span>
    </span>
  );
}

import type { ReactNode } from "react";
import { armLetter } from "@/lib/core/compare/arm";
import { cn } from "../ui/cn";

/** An arm's name behind its letter. A is the baseline. Over a column, a long name is cut to two lines. */
export function ArmName({ index, name }: { index: number; name?: ReactNode }) {
  return (
    <span className="flex min-w-0 items-baseline gap-1.5">
      <span
        title={index === 0 ? "Baseline" : "Candidate"}
        className={cn(
          "grid size-4.5 shrink-0 place-items-center rounded text-[11px] font-semibold",
          index === 0 ? "bg-line text-ink" : "bg-accent text-white",
        )}
      >
        {armLetter(index)}
      </span>{" "}
      <span className="min-w-0 wrap-anywhere in-[[role=columnheader]]:line-clamp-2">{name}</span>
    </span>
  );
}

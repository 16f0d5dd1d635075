import type { ReactNode } from "react";
import { cn } from "./cn";

/** A key to press. It is a hint for the eye, and is left out where there is no keyboard. */
export function Kbd({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <kbd
      aria-hidden
      className={cn(
        "inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded border border-current/25 px-1 font-sans text-[11px]/none font-normal pointer-coarse:hidden",
        className,
      )}
    >
      {children}
    </kbd>
  );
}

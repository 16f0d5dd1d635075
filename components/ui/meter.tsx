import { cn } from "./cn";

/** A bar for a share that is also given in figures beside it. */
export function Meter({ value, of, className }: { value: number; of: number; className?: string }) {
  return (
    <div aria-hidden className={cn("h-1.5 overflow-hidden rounded-full bg-line", className)}>
      <div
        className="h-full rounded-full bg-accent"
        style={{ width: `${Math.min(100, (100 * value) / Math.max(1, of))}%` }}
      />
    </div>
  );
}

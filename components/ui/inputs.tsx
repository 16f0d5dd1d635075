import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";

// 16 px on a phone, where anything smaller makes the browser zoom in.
const CONTROL =
  "w-full min-w-0 rounded-md border border-control/60 bg-surface px-2.5 text-base text-ink placeholder:text-muted/80 hover:border-control focus-visible:-outline-offset-1 disabled:bg-raised disabled:text-muted aria-invalid:border-bad sm:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input autoComplete="off" className={cn(CONTROL, "h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea
      className={cn(CONTROL, "field-sizing-content max-h-96 min-h-20 py-1.5", className)}
      {...props}
    />
  );
}

/** The native select, which works best on a phone. */
export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select className={cn(CONTROL, "h-8 appearance-none truncate pr-8")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" aria-hidden />
    </span>
  );
}

export type OptionItem = { id: string | number; name: string };

export function Options(props: { labels: Record<string, string> } | { items: OptionItem[] }) {
  const entries =
    "items" in props ? props.items.map(({ id, name }) => [id, name]) : Object.entries(props.labels);
  return entries.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Checkbox({ children, className, ...props }: ComponentProps<"input">) {
  return (
    <label className={cn("flex min-h-6 cursor-pointer items-center gap-2", className)}>
      <input type="checkbox" className="size-4 shrink-0 accent-accent" {...props} />
      {children}
    </label>
  );
}

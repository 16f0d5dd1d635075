import type { ReactNode } from "react";

/** A row of small labelled figures. One with no value is left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }) {
  const shown = Object.entries(items).filter(
    ([, value]) => value !== null && value !== undefined && value !== false,
  );
  return (
    <dl className="flex flex-wrap gap-x-7 gap-y-2 empty:hidden">
      {shown.map(([label, value]) => (
        <div key={label} className="min-w-0">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="font-medium wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

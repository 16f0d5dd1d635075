import type { ReactNode } from "react";
import type { Span } from "@/lib/core/trace/spans";
import { formatDuration } from "@/lib/core/values/format";
import { SpanStatus } from "./span-look";
import { durationOf } from "./span-nodes";

interface Props {
  icon: ReactNode;
  title: string;
  span?: Span;
  /** The button for the rest of a long list. */
  more?: ReactNode;
  children?: ReactNode;
}

/** The frame of what an agent did, as opposed to what it said. */
export function EntryCard({ icon, title, span, more, children }: Props) {
  const duration = span && durationOf(span);
  return (
    <div role="group" aria-label={title} className="divide-y overflow-hidden rounded-md border">
      <div className="flex items-center gap-1.5 bg-canvas px-3 py-1.5">
        {icon}
        <span className="min-w-0 font-medium wrap-anywhere">{title}</span>
        <SpanStatus span={span} />
        {duration !== undefined && (
          <span className="ml-auto text-xs whitespace-nowrap text-muted">{formatDuration(duration)}</span>
        )}
      </div>
      {children}
      {more && <div className="grid p-2">{more}</div>}
    </div>
  );
}

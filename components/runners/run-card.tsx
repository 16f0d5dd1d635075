"use client";

import { useLayoutEffect, useRef } from "react";
import type { RequestOutput } from "@/lib/actions/requests";
import { Badge } from "../ui/badge";
import { cn } from "../ui/cn";
import type { Tone } from "../ui/tone";

type CardState = NonNullable<RequestOutput<"getRunner">["job"]>["cards"]["rows"][number];

const LOOKS: Record<string, [label: string, tone: Tone]> = {
  running: ["Running", "accent"],
  passed: ["Passed", "good"],
  not_passed: ["Did not pass", "bad"],
  failed: ["No output", "warn"],
  indeterminate: ["Indeterminate", "warn"],
};

/** Scrolls to the end as the log grows, unless the reader has scrolled up. */
function Log({ label, text }: { label: string; text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const lastHeight = useRef(0);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    if (element.scrollTop + element.clientHeight >= lastHeight.current - 8)
      element.scrollTop = element.scrollHeight;
    lastHeight.current = element.scrollHeight;
  }, [text]);

  return (
    <pre
      ref={box}
      role="group"
      aria-label={label}
      tabIndex={0}
      className="h-40 overflow-y-auto rounded-md bg-raised px-3 py-2 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap"
    >
      {/* Strip terminal colour codes. */}
      {text.replace(/\p{Cc}\[[\d;]*[a-z]/giu, "")}
    </pre>
  );
}

export function RunCard({
  caseId,
  repetition,
  attempts,
  base,
  isOver,
}: CardState & { base?: string; isOver: boolean }) {
  const sides = base
    ? { before: `Before, at ${base}`, after: "After, the working copy" }
    : { after: "The working copy" };

  return (
    <article
      aria-label={`${caseId}, run ${repetition}`}
      className="grid grid-cols-1 gap-x-4 gap-y-2 rounded-lg border bg-surface p-4 md:grid-cols-2"
    >
      <h2 className="col-span-full font-semibold wrap-anywhere">
        {caseId} <span className="font-normal text-muted">run {repetition}</span>
      </h2>
      {Object.entries(sides).map(([side, title]) => {
        const { status = "", log = "" } = attempts.find((attempt) => attempt.side === side) ?? {};
        const [label, tone] = LOOKS[status] ?? [isOver ? "Not run" : "Waiting", "neutral"];
        return (
          <div key={side} className={cn("grid grid-cols-1 gap-1.5", !base && "col-span-full")}>
            <div className="flex items-center justify-between gap-2">
              <span className="truncate text-muted">{title}</span>
              <Badge tone={tone}>{label}</Badge>
            </div>
            <Log label={`Log ${side}`} text={log} />
          </div>
        );
      })}
    </article>
  );
}

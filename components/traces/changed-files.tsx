import { Files } from "lucide-react";
import type { Part } from "@/lib/core/trace/schema";
import { cn } from "../ui/cn";
import { Disclosure } from "../ui/disclosure";
import { Value } from "../ui/value";
import { EntryCard } from "./entry-card";
import { usePages } from "./trace-text";

function lookOf(line: string, index: number, lines: string[]): string | undefined {
  // A removed line may itself begin with two dashes, so a file's header is known by both of its lines.
  const isHeader = (at: number) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
  if (isHeader(index) || isHeader(index - 1)) return "bg-raised font-semibold";
  return { "+": "bg-good-soft text-good", "-": "bg-bad-soft text-bad", "@": "text-muted" }[line.charAt(0)];
}

export function Diff({ text }: { text: string }) {
  const [lines, more] = usePages(text.trimEnd().split("\n"), 60, "more line");
  return (
    <>
      <div className="font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
        {lines.map((line, index) => (
          <div key={index} className={cn("min-h-5 px-3", lookOf(line, index, lines))}>
            {line}
          </div>
        ))}
      </div>
      {more && <div className="grid p-2">{more}</div>}
    </>
  );
}

export function ChangedFiles({ parts }: { parts: Part[] }) {
  const [shown, more] = usePages(parts, 20, "more file");
  return (
    <EntryCard icon={<Files aria-hidden className="text-muted" />} title="Files" more={more}>
      <ul className="grid grid-cols-1 px-2 py-1.5">
        {shown.map(({ type, name, text }, index) => {
          const title = (
            <span className="min-w-0 wrap-anywhere">
              {type === "removed_file" ? "Removed" : "Wrote"} <code className="text-xs text-ink">{name}</code>
            </span>
          );
          return (
            <li key={index}>
              {type === "file" ? (
                <Disclosure title={title}>
                  <Value text={text} isJson className="-mt-2 mb-2" />
                </Disclosure>
              ) : (
                <p className="flex min-h-6 items-center pl-5 text-muted">{title}</p>
              )}
            </li>
          );
        })}
      </ul>
    </EntryCard>
  );
}

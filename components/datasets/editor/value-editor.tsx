import { tryParseJson } from "@/lib/core/values/json";
import type { Shown } from "@/lib/core/values/shown";
import { cn } from "../../ui/cn";
import { Textarea } from "../../ui/inputs";
import { Segmented } from "../../ui/segmented";
import { plainTurns, TurnsEditor } from "./turns-editor";

const TYPES = { text: "Text", json: "JSON", missing: "Missing" };

export function isReadable(cell: Shown | null): boolean {
  return !cell?.isJson || tryParseJson(cell.text.trim()) !== undefined;
}

interface Props {
  label: string;
  cell: Shown | null;
  /** Whether this is a case's `turns`, which is edited one turn at a time. */
  isConversation: boolean;
  /** `expected` is the text of a turn that was moved out to become the case's expected answer. */
  onChange(cell: Shown | null, expected?: string): void;
}

export function ValueEditor({ label, cell, isConversation, onChange }: Props) {
  const turns = isConversation ? plainTurns(cell?.text) : undefined;

  return (
    <section aria-label={label} className="grid grid-cols-1 gap-1.5">
      <header className="flex min-h-8 items-center justify-between gap-3">
        <h3 className="truncate font-medium">{label}</h3>
        {!turns && (
          <Segmented
            label={`Type of ${label}`}
            value={cell ? (cell.isJson ? "json" : "text") : "missing"}
            options={TYPES}
            onChange={(type) =>
              onChange(type === "missing" ? null : { text: cell?.text ?? "", isJson: type === "json" })
            }
          />
        )}
      </header>

      {turns ? (
        <TurnsEditor turns={turns} onChange={onChange} />
      ) : (
        <Textarea
          aria-label={`Value of ${label}`}
          aria-invalid={!isReadable(cell)}
          className={cn("min-h-9", cell?.isJson && "font-mono")}
          value={cell?.text ?? ""}
          onValue={(value) => onChange({ text: value, isJson: cell?.isJson ?? false })}
        />
      )}
      {!isReadable(cell) && (
        <p role="alert" className="text-xs text-bad">
          This is not valid JSON. Correct it, or make it text.
        </p>
      )}
    </section>
  );
}

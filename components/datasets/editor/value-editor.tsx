import { Plus, X } from "lucide-react";
import { isJsonObject, tryParseJson, type Json } from "@/lib/core/json";
import type { Shown } from "@/lib/core/shown";
import { Button } from "../../ui/button";
import { cn } from "../../ui/cn";
import { Options, Select, Textarea } from "../../ui/inputs";
import { Segmented } from "../../ui/segmented";

const TYPES = [
  { value: "text", label: "Text" },
  { value: "json", label: "JSON" },
  { value: "missing", label: "Missing" },
];

export function isReadable(cell: Shown | null): boolean {
  return !cell?.isJson || tryParseJson(cell.text.trim()) !== undefined;
}

type PlainTurn = { role: "user" | "assistant" | "system"; content: string };

function plainTurn(turn: Json): PlainTurn | undefined {
  if (typeof turn === "string") return { role: "user", content: turn };
  if (!isJsonObject(turn)) return undefined;
  const { role = "user", content, ...more } = turn;
  const isPlain = typeof content === "string" && Object.keys(more).length === 0;
  return isPlain && (role === "user" || role === "assistant" || role === "system")
    ? { role, content }
    : undefined;
}

/** Turns that hold more than a speaker and a text are edited as JSON, where all of it shows. */
function plainTurns(text: string | undefined): PlainTurn[] | undefined {
  if (!text) return [];
  const list = tryParseJson(text.trim());
  const turns = Array.isArray(list) ? list.map(plainTurn) : undefined;
  return turns?.every((turn) => turn !== undefined) ? turns : undefined;
}

interface Props {
  label: string;
  cell: Shown | null;
  /** Whether this is a case's `turns`, which is edited one turn at a time. */
  isConversation: boolean;
  onChange(cell: Shown | null): void;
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
        <Turns
          turns={turns}
          onChange={(next) => onChange(next.length > 0 ? { text: JSON.stringify(next), isJson: true } : null)}
        />
      ) : (
        <Textarea
          aria-label={`Value of ${label}`}
          aria-invalid={!isReadable(cell)}
          className={cn("min-h-9", cell?.isJson && "font-mono")}
          value={cell?.text ?? ""}
          onChange={({ target }) => onChange({ text: target.value, isJson: cell?.isJson ?? false })}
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

function Turns({ turns, onChange }: { turns: PlainTurn[]; onChange(turns: PlainTurn[]): void }) {
  return (
    <>
      {turns.map((turn, index) => (
        <div key={index} className="grid grid-cols-[7rem_minmax(0,1fr)_auto] items-start gap-2">
          <Select
            aria-label={`Speaker of turn ${index + 1}`}
            value={turn.role}
            onChange={({ target }) =>
              onChange(turns.with(index, { ...turn, role: target.value as PlainTurn["role"] }))
            }
          >
            <Options labels={{ user: "User", assistant: "Agent", system: "System" }} />
          </Select>
          <Textarea
            aria-label={`Turn ${index + 1}`}
            className="min-h-8 py-1"
            value={turn.content}
            onChange={({ target }) => onChange(turns.with(index, { ...turn, content: target.value }))}
          />
          <Button
            variant="ghost"
            aria-label={`Remove turn ${index + 1}`}
            icon={<X />}
            onClick={() => onChange(turns.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button icon={<Plus />} onClick={() => onChange([...turns, { role: "user", content: "" }])}>
          Add a turn
        </Button>
        <p className="text-xs text-muted">The agent answers each user turn that you do not answer for it.</p>
      </div>
    </>
  );
}

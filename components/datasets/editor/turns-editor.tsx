import { Plus, X } from "lucide-react";
import { SPEAKER_NAMES } from "@/lib/core/dataset/turns";
import { isJsonObject, tryParseJson, type Json } from "@/lib/core/values/json";
import type { Shown } from "@/lib/core/values/shown";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Select, Textarea } from "../../ui/inputs";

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

/** Undefined for turns that hold more than a speaker and a text. Those are edited as JSON, so that nothing is hidden. */
export function plainTurns(text: string | undefined): PlainTurn[] | undefined {
  if (!text) return [];
  const list = tryParseJson(text.trim());
  const turns = Array.isArray(list) ? list.map(plainTurn) : undefined;
  return turns?.every((turn) => turn !== undefined) ? turns : undefined;
}

export const turnsCell = (turns: PlainTurn[]): Shown | null =>
  turns.length > 0 ? { text: JSON.stringify(turns), isJson: true } : null;

export function withoutBlankTurns(cell: Shown | null): Shown | null {
  const turns = plainTurns(cell?.text);
  return turns ? turnsCell(turns.filter(({ content }) => content.trim() !== "")) : cell;
}

const { tool: _, ...SPEAKERS } = SPEAKER_NAMES;

interface Props {
  turns: PlainTurn[];
  /** `expected` is the text of a turn that was moved out to become the case's expected answer. */
  onChange(cell: Shown | null, expected?: string): void;
}

export function TurnsEditor({ turns, onChange }: Props) {
  const setTurns = (next: PlainTurn[]) => onChange(turnsCell(next));
  const last = turns.at(-1);

  return (
    <>
      {turns.map((turn, index) => (
        <div key={index} className="grid grid-cols-[6rem_minmax(0,1fr)_auto] items-start gap-2">
          <Select
            aria-label={`Speaker of turn ${index + 1}`}
            value={turn.role}
            onValue={(value) => setTurns(turns.with(index, { ...turn, role: value as PlainTurn["role"] }))}
            labels={SPEAKERS}
          />
          <Textarea
            autoFocus={turn.content === ""}
            aria-label={`Turn ${index + 1}`}
            className="min-h-8 py-1"
            value={turn.content}
            onValue={(value) => setTurns(turns.with(index, { ...turn, content: value }))}
          />
          <Button
            variant="ghost"
            aria-label={`Remove turn ${index + 1}`}
            icon={<X />}
            onClick={() => setTurns(turns.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button icon={<Plus />} onClick={() => setTurns([...turns, { role: "user", content: "" }])}>
          Add a turn
        </Button>
        <p className="text-xs text-muted">The agent answers each user turn that you do not answer for it.</p>
      </div>
      {last?.role === "assistant" && last.content !== "" && (
        <Callout
          tone="warn"
          action={
            <Button onClick={() => onChange(turnsCell(turns.slice(0, -1)), last.content)}>
              Make it the expected answer
            </Button>
          }
        >
          The last turn is the agent&apos;s, so there is nothing left to answer. End with the user&apos;s.
        </Callout>
      )}
    </>
  );
}

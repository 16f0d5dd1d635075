import { useState } from "react";
import type { RequestInput, RequestOutput } from "@/lib/actions/requests";
import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import type { Resolution } from "@/lib/core/dataset/merge-edit";
import { plural, quote } from "@/lib/core/values/text";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Segmented } from "../../ui/segmented";
import { Sheet } from "../../ui/sheet";
import { CellDiff } from "../cell-diff";

export type Conflict = Extract<RequestOutput<"saveEdit">, { status: "conflict" }>;

/** With more conflicts than this, the user resolves them all together. */
const SHOWN = 100;

type Side = Exclude<Resolution, "both">;

const SIDES: Record<Side, string> = { mine: "Keep mine", theirs: "Keep theirs" };
const CHOICES: Record<Resolution, string> = { both: "Keep both", ...SIDES };

const ARCHIVED = {
  me: "You archived it, and they changed it.",
  them: "They archived it, and you changed it.",
};

interface Props {
  conflict: Conflict;
  isSaving: boolean;
  onResolve(resolved: RequestInput<"saveEdit">["resolved"]): void;
  onClose(): void;
}

export function ConflictSheet({
  conflict: { conflicts, columnConflicts, headVersion },
  isSaving,
  onResolve,
  onClose,
}: Props) {
  const [all, setAll] = useState<Resolution>("both");
  const [choices, setChoices] = useState(new Map<string, Resolution>());
  const choiceFor = (caseId: string) => choices.get(caseId) ?? all;
  const [sides, setSides] = useState(new Map<Column, Side>());
  const sideFor = (column: Column) => sides.get(column) ?? "theirs";

  const save = (
    <Button
      variant="primary"
      busy={isSaving}
      onClick={() =>
        onResolve({
          headVersion,
          choices: conflicts.map(({ caseId }) => [caseId, choiceFor(caseId)]),
          columns: columnConflicts.map(({ column }) => [column, sideFor(column)]),
        })
      }
    >
      Save with these choices
    </Button>
  );
  return (
    <Sheet
      wide
      title={plural(conflicts.length + columnConflicts.length, "conflict")}
      tools={save}
      onClose={onClose}
    >
      <Callout
        action={
          conflicts.length > 1 && (
            <Segmented
              label="For all"
              value={all}
              options={CHOICES}
              onChange={(choice) => (setAll(choice), setChoices(new Map()))}
            />
          )
        }
      >
        Someone else changed what you changed. Theirs is in version {headVersion}, and your other edits will
        join it when you save.{conflicts.length > 0 && " Keep both saves yours as a copy of the case."}
      </Callout>
      {columnConflicts.map((clash) => (
        <ColumnConflict
          key={clash.column}
          {...clash}
          side={sideFor(clash.column)}
          onChange={(side) => setSides(new Map(sides).set(clash.column, side))}
        />
      ))}
      {conflicts.slice(0, SHOWN).map(({ caseId, about, archivedBy, columns }) => (
        <section key={caseId} aria-label={caseId} className="grid grid-cols-1 gap-2 border-t pt-4">
          <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h3 className="font-semibold wrap-anywhere">
              {about} <span className="font-normal text-muted">{caseId}</span>
            </h3>
            <p className="mr-auto text-muted">{archivedBy && ARCHIVED[archivedBy]}</p>
            <Segmented
              label={`For ${caseId}`}
              value={choiceFor(caseId)}
              options={CHOICES}
              onChange={(choice) => setChoices(new Map(choices).set(caseId, choice))}
            />
          </header>
          <CellDiff columns={columns} titles={["Theirs", "Mine"]} />
        </section>
      ))}
      {conflicts.length > SHOWN && (
        <p className="text-muted">
          The choice at the top applies to the other {plural(conflicts.length - SHOWN, "case")}.
        </p>
      )}
    </Sheet>
  );
}

function describeChange(column: Column, to: Column | null): string {
  if (to === null) return "removed it";
  const part = splitColumn(to)?.part;
  return `renamed it to ${quote(columnTitle(to))}${part === splitColumn(column)?.part ? "" : ` (${part})`}`;
}

type ColumnProps = Conflict["columnConflicts"][number] & { side: Side; onChange(side: Side): void };

function ColumnConflict({ column, theirs, mine, side, onChange }: ColumnProps) {
  const title = `Column ${columnTitle(column)}`;
  return (
    <section aria-label={title} className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t pt-4">
      <h3 className="font-semibold wrap-anywhere">{title}</h3>
      <p className="mr-auto wrap-anywhere text-muted">
        They {describeChange(column, theirs)}, and you {describeChange(column, mine)}.
        {theirs === null && " It stays removed, and earlier versions still have its values."}
      </p>
      {theirs !== null && (
        <Segmented label={`For ${title}`} value={side} options={SIDES} onChange={onChange} />
      )}
    </section>
  );
}

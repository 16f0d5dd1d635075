import { useState } from "react";
import type { RequestOutput } from "@/lib/actions/requests";
import type { Resolution } from "@/lib/core/dataset/merge-edit";
import { plural } from "@/lib/core/text";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Segmented } from "../../ui/segmented";
import { Sheet } from "../../ui/sheet";
import { CellDiff } from "../cell-diff";

export type Conflict = Extract<RequestOutput<"saveEdit">, { status: "conflict" }>;

/** More than this many are decided together. */
const SHOWN = 100;

const CHOICES: { value: Resolution; label: string }[] = [
  { value: "both", label: "Keep both" },
  { value: "mine", label: "Keep mine" },
  { value: "theirs", label: "Keep theirs" },
];

const ARCHIVED = {
  me: "You archived it, and they changed it.",
  them: "They archived it, and you changed it.",
};

interface Props {
  conflict: Conflict;
  isSaving: boolean;
  onResolve(choices: [caseId: string, choice: Resolution][]): void;
  onClose(): void;
}

export function ConflictSheet({ conflict: { conflicts, headVersion }, isSaving, onResolve, onClose }: Props) {
  const [all, setAll] = useState<Resolution>("both");
  const [choices, setChoices] = useState(new Map<string, Resolution>());
  const choiceFor = (caseId: string) => choices.get(caseId) ?? all;

  const save = (
    <Button
      variant="primary"
      busy={isSaving}
      onClick={() => onResolve(conflicts.map(({ caseId }) => [caseId, choiceFor(caseId)]))}
    >
      Save with these choices
    </Button>
  );
  return (
    <Sheet wide title={plural(conflicts.length, "conflict")} tools={save} onClose={onClose}>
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
        join it when you save. Keep both saves yours as a copy of the case.
      </Callout>
      {conflicts.slice(0, SHOWN).map(({ caseId, archivedBy, columns }) => (
        <section key={caseId} aria-label={caseId} className="grid grid-cols-1 gap-2 border-t pt-4">
          <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h3 className="font-semibold wrap-anywhere">{caseId}</h3>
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

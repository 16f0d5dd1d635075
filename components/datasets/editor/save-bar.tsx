import { Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import type { RequestInput } from "@/lib/actions/requests";
import { columnTitle } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { listOf, plural, quote } from "@/lib/core/text";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { Button } from "../../ui/button";
import { ErrorCallout } from "../../ui/callout";
import { Input } from "../../ui/inputs";
import { useCommandKey } from "../../ui/use-shortcuts";
import { ConflictSheet, type Conflict } from "./conflict-sheet";
import { editInput, emptyColumn } from "./draft";
import type { DraftControls } from "./use-draft";

const KEYS =
  "Arrows move, Enter edits, Shift+Enter opens the case, Space selects it. Paste from any spreadsheet.";

export const SAVE_EDIT_KEY = ["saveEdit"];

export function SaveBar({
  datasetId,
  draft,
  onSaved,
}: {
  datasetId: string;
  draft: DraftControls;
  onSaved(version: number): void;
}) {
  const modifier = useCommandKey();
  const request = useRequest();
  const [message, setMessage] = useState("");
  const [conflict, setConflict] = useState<Conflict | null>(null);
  const input = editInput(draft.edits);

  const save = useOnce({
    mutationKey: SAVE_EDIT_KEY,
    mutationFn(resolved: RequestInput<"saveEdit">["resolved"]) {
      const empty = emptyColumn(draft.edits);
      if (empty)
        throw invalid(`The new column ${quote(columnTitle(empty))} is empty. Give it a value, or remove it.`);
      return request("saveEdit", { ...input, datasetId, baseVersion: draft.baseVersion, message, resolved });
    },
    onError: () => setConflict(null),
    onSuccess(result) {
      setConflict(result.status === "conflict" ? result : null);
      if (result.status === "conflict") return;

      const { version, isMerged } = result;
      toast(
        version === draft.baseVersion
          ? "Nothing had changed"
          : `Saved as version ${version}${isMerged ? ", together with what others saved meanwhile" : ""}`,
      );
      draft.clear();
      setMessage("");
      onSaved(version);
    },
  });

  const counts = {
    "changed case": input.changed,
    "new case": input.added,
    "archived case": input.archived,
    "changed column": input.renames,
  };
  const parts = Object.entries(counts).flatMap(([noun, items]) =>
    items?.length ? [plural(items.length, noun)] : [],
  );
  const isDirty = draft.stepCount > 0;

  return (
    <>
      <ErrorCallout error={isDirty ? save.error : null} />
      <form
        aria-label="Draft"
        onSubmit={(event) => (event.preventDefault(), save.mutate(undefined))}
        className="flex flex-wrap items-center gap-2"
      >
        <Button
          aria-label="Undo"
          title={`Undo (${modifier}+Z)`}
          icon={<Undo2 />}
          disabled={!isDirty || save.isPending}
          onClick={draft.undo}
        />
        <Button
          aria-label="Redo"
          title={`Redo (${modifier}+Shift+Z)`}
          icon={<Redo2 />}
          disabled={!draft.canRedo || save.isPending}
          onClick={draft.redo}
        />
        <p
          role="status"
          className={`mr-auto ${isDirty ? "font-medium" : "text-muted pointer-coarse:hidden"}`}
        >
          {isDirty ? `Not saved yet: ${listOf(parts) || "no case has changed"}` : KEYS}
        </p>
        {isDirty && (
          <>
            <Button
              variant="ghost"
              disabled={save.isPending}
              onClick={() =>
                toast("Draft discarded", { action: { label: "Bring it back", onClick: draft.clear() } })
              }
            >
              Discard
            </Button>
            <Input
              aria-label="What changed"
              placeholder="What changed?"
              maxLength={500}
              className="w-56"
              value={message}
              onChange={({ target }) => setMessage(target.value)}
            />
            <Button type="submit" variant="primary" busy={save.isPending}>
              Save version
            </Button>
          </>
        )}
      </form>
      {conflict && (
        <ConflictSheet
          key={conflict.headVersion}
          conflict={conflict}
          isSaving={save.isPending}
          onResolve={(choices) => save.mutate({ headVersion: conflict.headVersion, choices })}
          onClose={() => setConflict(null)}
        />
      )}
    </>
  );
}

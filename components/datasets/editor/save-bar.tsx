import { Redo2, Undo2 } from "lucide-react";
import { useMemo, useState } from "react";
import { toast } from "sonner";
import type { RequestInput } from "@/lib/actions/requests";
import { columnTitle } from "@/lib/core/dataset/columns";
import { AppError, invalid } from "@/lib/core/errors";
import { listOf, plural, quote } from "@/lib/core/values/text";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { cn } from "../../ui/cn";
import { Input } from "../../ui/inputs";
import { useCommandKey } from "../../ui/use-shortcuts";
import { ConflictSheet, type Conflict } from "./conflict-sheet";
import { editInput, emptyColumn } from "./draft";
import type { DraftControls } from "./use-draft";

const keysWith = (modifier: string) =>
  `Type and paste as in a spreadsheet. ${modifier}+Enter opens the case, Shift+Space selects it, and Esc then Tab leaves.`;

export const SAVE_EDIT_KEY = ["saveEdit"];

interface Props {
  datasetId: string;
  draft: DraftControls;
  onOpen(rowKey: string): void;
  /** Loads the saved version, and returns a function that shows it. */
  loadVersion(version: number): Promise<() => void>;
}

export function SaveBar({ datasetId, draft, onOpen, loadVersion }: Props) {
  const modifier = useCommandKey();
  const request = useRequest();
  const { edits, message, setMessage } = draft;
  const [faultyRow, setFaultyRow] = useState<string>();
  const [conflict, setConflict] = useState<Conflict | null>(null);
  const input = useMemo(() => editInput(edits), [edits]);

  const save = useOnce({
    mutationKey: SAVE_EDIT_KEY,
    mutationFn(resolved: RequestInput<"saveEdit">["resolved"]) {
      const empty = emptyColumn(edits);
      if (empty)
        throw invalid(`The new column ${quote(columnTitle(empty))} is empty. Give it a value, or remove it.`);
      return request("saveEdit", { ...input, datasetId, baseVersion: draft.baseVersion, message, resolved });
    },
    onError(error) {
      const [list, index] = (error instanceof AppError && error.field?.split(".")) || [];
      const rows =
        list === "added" ? edits.added : list === "changed" ? input.changed?.map(({ caseId }) => caseId) : [];
      setFaultyRow(rows?.[Number(index)]);
      setConflict(null);
    },
    async onSuccess(result) {
      setConflict(result.status === "conflict" ? result : null);
      if (result.status === "conflict") return;

      const { version, isMerged } = result;
      const showVersion = await loadVersion(version);
      toast(
        version === draft.baseVersion
          ? "Nothing had changed"
          : `Saved as version ${version}${isMerged ? ", together with what others saved meanwhile" : ""}`,
      );
      showVersion();
      draft.clear();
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
    <div className={cn("grid grid-cols-1 gap-3", isDirty && "sticky bottom-0 -my-2 bg-canvas py-2")}>
      {isDirty && save.error && (
        <Callout
          tone="bad"
          action={
            faultyRow && <Button onClick={() => (save.reset(), onOpen(faultyRow))}>Open the case</Button>
          }
        >
          {save.error.message}
        </Callout>
      )}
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
          {isDirty ? `Not saved yet: ${listOf(parts) || "no case has changed"}` : keysWith(modifier)}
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
              className="w-24 flex-1 sm:w-56 sm:flex-none"
              value={message}
              onValue={setMessage}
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
          onResolve={save.mutate}
          onClose={() => setConflict(null)}
        />
      )}
    </div>
  );
}

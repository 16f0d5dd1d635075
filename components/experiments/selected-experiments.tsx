"use client";

import { atom, useAtom } from "jotai";
import { Archive, ArchiveRestore, GitCompareArrows, X } from "lucide-react";
import { toast } from "sonner";
import { archiveExperimentAction } from "@/lib/actions/experiments";
import type { ExperimentRow } from "@/lib/actions/views";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { formatCount, plural } from "@/lib/core/values/text";
import { useAction, useToastMutation } from "../data/use-action";
import { Allowed, usePaths } from "../shell/viewer";
import { Button, ButtonLink } from "../ui/button";

/** The selection outlasts a change of page or filter. */
export const selectionAtom = atom<ExperimentRow[]>([]);

function obstacleIn(selection: ExperimentRow[]): string | undefined {
  if (selection.length < 2) return "Select another to compare it with.";
  if (selection.length > MAX_ARMS) return `Up to ${MAX_ARMS} can be compared.`;
  return new Set(selection.map(({ dataset }) => dataset.id)).size > 1
    ? "Only experiments on one dataset can be compared."
    : undefined;
}

export function SelectedExperiments({ rows }: { rows: ExperimentRow[] }) {
  const paths = usePaths();
  const [ticked, setSelection] = useAtom(selectionAtom);
  const selection = ticked.map((row) => rows.find(({ id }) => id === row.id) ?? row);
  const archive = useAction(archiveExperimentAction);
  const clear = () => setSelection([]);

  const shelve = useToastMutation({
    async mutationFn({ ids, archived }: { ids: string[]; archived: boolean }) {
      for (const id of ids) await archive({ id, archived });
    },
    onSuccess(_, { ids, archived }) {
      clear();
      const undo = { label: "Undo", onClick: () => shelve.mutate({ ids, archived: !archived }) };
      toast(`${archived ? "Archived" : "Restored"} ${plural(ids.length, "experiment")}`, { action: undo });
    },
  });
  if (selection.length === 0) return null;

  // The baseline is the pinned one, or else the oldest.
  const ids = selection
    .toSorted((a, b) => Number(b.isPinned) - Number(a.isPinned) || (a.id < b.id ? -1 : 1))
    .map(({ id }) => id);
  const obstacle = obstacleIn(selection);
  const archived = !selection.every((row) => row.archived);

  return (
    <div
      role="region"
      aria-label="Selection"
      className="sticky bottom-4 z-10 mx-auto flex max-w-full flex-wrap items-center gap-2 rounded-lg border bg-surface py-2 pr-2 pl-4 shadow-lg"
    >
      <span className="font-medium">{formatCount(selection.length)} selected</span>
      {obstacle ? (
        <span className="text-muted">{obstacle}</span>
      ) : (
        <ButtonLink variant="primary" icon={<GitCompareArrows />} href={paths.compare(ids)} onClick={clear}>
          Compare selected
        </ButtonLink>
      )}
      <Allowed to="evaluation.manage">
        {!selection.some((row) => row.moving) && (
          <Button
            icon={archived ? <Archive /> : <ArchiveRestore />}
            busy={shelve.isPending}
            onClick={() => shelve.mutate({ ids, archived })}
          >
            {archived ? "Archive" : "Restore"}
          </Button>
        )}
      </Allowed>
      <Button variant="ghost" aria-label="Clear the selection" icon={<X />} onClick={clear} />
    </div>
  );
}

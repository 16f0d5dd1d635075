import { useAtom } from "jotai";
import { atomWithStorage, RESET } from "jotai/utils";
import { useRouter } from "next/navigation";
import { useEffect, useMemo, useState } from "react";
import type { DatasetView } from "@/lib/actions/views";
import { createDraftStorage } from "../../data/draft-storage";
import { STORED } from "../../data/storage-names";
import { useDraftStore } from "../../data/use-draft-store";
import { useViewer } from "../../shell/viewer";
import { useWindowEvent } from "../../ui/use-window-event";
import { applySteps, type Change, type Draft } from "./draft";

const storage = createDraftStorage<Draft>();

/** The viewer's unsaved edits of a dataset. They stay on this device until they are saved or discarded. */
export function useDraft({ id, version }: DatasetView) {
  const { userId } = useViewer();
  const key = `${STORED.datasetEdits} ${userId} ${id}`;
  const [draft, setDraft] = useAtom(useMemo(() => atomWithStorage<Draft | null>(key, null, storage), [key]));
  const [undone, setUndone] = useState<Change[][]>([]);

  // Tabs share the draft. When another tab saves it, this one must load the new version.
  const router = useRouter();
  useWindowEvent("storage", (event) => {
    if (event.key === key && event.newValue === null && navigator.onLine) router.refresh();
  });

  const typing = useDraftStore<Draft>(`dataset-typing ${id}`);
  useEffect(() => {
    const left = typing.read();
    if (!left) return;
    setDraft((current) => (current ? { ...current, steps: [...current.steps, ...left.steps] } : left));
    typing.write(null);
  }, [typing, setDraft]);

  const baseVersion = draft?.baseVersion ?? version;
  const steps = useMemo(() => draft?.steps ?? [], [draft?.steps]);
  const update = (change: (steps: Change[][]) => Change[][]) =>
    setDraft((current) => {
      const next = change(current?.steps ?? []);
      return next.length > 0 ? { baseVersion, ...current, steps: next } : RESET;
    });

  return {
    baseVersion,
    stepCount: steps.length,
    edits: useMemo(() => applySteps(steps), [steps]),
    canRedo: undone.length > 0,
    message: draft?.message ?? "",
    setMessage: (message: string) => setDraft((current) => current && { ...current, message }),
    /** Saves what is still being typed, so that it joins the draft even if the page is left mid-edit. */
    hold: (changes: Change[]) => typing.write(changes.length > 0 ? { baseVersion, steps: [changes] } : null),
    apply(changes: Change[]) {
      if (changes.length === 0) return;
      update((current) => [...current, changes]);
      setUndone([]);
    },
    undo() {
      setUndone([...undone, ...steps.slice(-1)]);
      update((current) => current.slice(0, -1));
    },
    redo() {
      update((current) => [...current, ...undone.slice(-1)]);
      setUndone(undone.slice(0, -1));
    },
    /** Returns an undo function, which puts the cleared steps back before any edits made since. */
    clear() {
      setDraft(RESET);
      setUndone([]);
      return () =>
        setDraft((since) => (draft ? { ...draft, steps: [...draft.steps, ...(since?.steps ?? [])] } : since));
    },
  };
}

export type DraftControls = ReturnType<typeof useDraft>;

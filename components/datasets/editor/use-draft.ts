import { useAtom } from "jotai";
import { atomWithStorage, createJSONStorage, RESET } from "jotai/utils";
import { useMemo, useState } from "react";
import { toast } from "sonner";
import type { DatasetView } from "@/lib/actions/views";
import { useViewer } from "../../shell/viewer";
import { applySteps, type Change, type Draft } from "./draft";

const local = createJSONStorage<Draft | null>();

const storage: typeof local = {
  ...local,
  setItem(key, draft) {
    try {
      local.setItem(key, draft);
    } catch {
      toast.error("This draft is too large to outlast a reload. Save it before you leave.", {
        id: "large-draft",
      });
    }
  },
};

/** The viewer's unsaved edits of a dataset. They stay on this device until they are saved or discarded. */
export function useDraft({ id, version }: DatasetView) {
  const { userId } = useViewer();
  const [draft, setDraft] = useAtom(
    useMemo(() => atomWithStorage<Draft | null>(`assay-edits ${userId} ${id}`, null, storage), [userId, id]),
  );
  const [undone, setUndone] = useState<Change[][]>([]);

  const baseVersion = draft?.baseVersion ?? version;
  const steps = useMemo(() => draft?.steps ?? [], [draft]);
  const update = (change: (steps: Change[][]) => Change[][]) =>
    setDraft((current) => {
      const next = change(current?.steps ?? []);
      return next.length > 0 ? { baseVersion: current?.baseVersion ?? version, steps: next } : RESET;
    });

  return {
    baseVersion,
    stepCount: steps.length,
    edits: useMemo(() => applySteps(steps), [steps]),
    canRedo: undone.length > 0,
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
    /** Gives the function that brings the draft back, before whatever has been edited since. */
    clear() {
      setDraft(RESET);
      setUndone([]);
      return () =>
        setDraft((since) => (draft ? { ...draft, steps: [...draft.steps, ...(since?.steps ?? [])] } : since));
    },
  };
}

export type DraftControls = ReturnType<typeof useDraft>;

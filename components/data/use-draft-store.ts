import { useMemo } from "react";
import { useViewer } from "../shell/viewer";
import { createDraftStorage } from "./draft-storage";

export interface DraftStore<Draft> {
  read(): Draft | null;
  /** Null drops the draft. */
  write(draft: Draft | null): void;
}

/** Where the viewer's unsaved work on one thing is kept on this device. Read it only in the browser. */
export function useDraftStore<Draft>(name: string): DraftStore<Draft> {
  const { userId, teamId } = useViewer();

  return useMemo(() => {
    const storage = createDraftStorage<Draft>();
    const key = `assay-form ${userId} ${teamId} ${name}`;
    return {
      read: () => storage.getItem(key, null),
      write: (draft) => storage.setItem(key, draft),
    };
  }, [userId, teamId, name]);
}

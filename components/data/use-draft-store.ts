import { createJSONStorage } from "jotai/utils";
import { useMemo } from "react";
import { toast } from "sonner";
import { useViewer } from "../shell/viewer";

export interface DraftStore<Draft> {
  read(): Draft | null;
  /** Null drops the draft. */
  write(draft: Draft | null): void;
}

/** Where the viewer's unsaved work on one thing is kept on this device. Read it only in the browser. */
export function useDraftStore<Draft>(name: string): DraftStore<Draft> {
  const { userId, teamId } = useViewer();

  return useMemo(() => {
    const storage = createJSONStorage<Draft | null>();
    const key = `assay-form ${userId} ${teamId} ${name}`;
    return {
      read: () => storage.getItem(key, null),
      write(draft) {
        if (draft === null) return storage.removeItem(key);
        try {
          storage.setItem(key, draft);
        } catch {
          toast.error("This draft is too large to outlast a reload. Save it before you leave.", {
            id: "large-draft",
          });
        }
      },
    };
  }, [userId, teamId, name]);
}

import { createJSONStorage } from "jotai/utils";
import { toast } from "sonner";

const TOO_LARGE = "This draft is too large to outlast a reload. Save it before you leave.";

/** JSON in `localStorage`, where null removes the key. A value that does not fit shows `ifFull`, and never throws. */
export function createDraftStorage<Draft>(ifFull = TOO_LARGE) {
  const local = createJSONStorage<Draft | null>();
  return {
    ...local,
    setItem(key: string, draft: Draft | null) {
      try {
        if (draft === null) local.removeItem(key);
        else local.setItem(key, draft);
      } catch {
        toast.error(ifFull, { id: ifFull });
      }
    },
  };
}

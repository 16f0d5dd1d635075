import { createJSONStorage } from "jotai/utils";
import { toast } from "sonner";

/** JSON in `localStorage`. A draft that does not fit there is reported, and typing goes on. */
export function createDraftStorage<Draft>() {
  const local = createJSONStorage<Draft | null>();
  return {
    ...local,
    setItem(key: string, draft: Draft | null) {
      try {
        local.setItem(key, draft);
      } catch {
        toast.error("This draft is too large to outlast a reload. Save it before you leave.", {
          id: "large-draft",
        });
      }
    },
  };
}

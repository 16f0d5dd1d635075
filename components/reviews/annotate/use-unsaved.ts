import type { LabelKind } from "@/lib/core/review/label";
import { useViewer } from "../../shell/viewer";
import { draftKey, localDrafts } from "./local-draft";
import { keyOf, useOutbox } from "./outbox";

/** Says what unsaved work the viewer has on a listed scenario, of which the server may know nothing. */
export function useUnsaved(kind: LabelKind) {
  const { userId } = useViewer();
  const drafts = localDrafts.useAll();
  const saves = useOutbox();

  return ({ id, hasDraft }: { id: string; hasDraft: boolean }): "Not saved yet" | "Draft" | null => {
    const key = draftKey(userId, id, kind);
    if (saves.some((save) => keyOf(save) === key)) return "Not saved yet";

    const local = drafts.get(key);
    return (local?.isDeviceOnly ? local.content : hasDraft) ? "Draft" : null;
  };
}

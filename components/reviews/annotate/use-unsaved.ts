import type { ReviewView } from "@/lib/actions/views";
import { describeLabel, type LabelKind } from "@/lib/core/review/label";
import { useViewer } from "../../shell/viewer";
import { draftKey, localDrafts } from "./local-draft";
import { keyOf, useOutbox } from "./outbox";

/** Describes the viewer's unsaved work on a listed scenario, which the server may not know of. */
export function useUnsaved(kind: LabelKind, { fields, isPairwise }: ReviewView) {
  const { userId } = useViewer();
  const drafts = localDrafts.useAll();
  const saves = useOutbox();

  return ({ id, hasDraft }: { id: string; hasDraft: boolean }): string | null => {
    const key = draftKey(userId, id, kind);
    const waiting = saves.find((save) => keyOf(save) === key);
    // A waiting choice of A or B refers to the sides as shown, which may differ from the list's other labels.
    if (waiting)
      return `Not saved yet${isPairwise ? "" : `: ${describeLabel(fields, waiting.content) || "Note"}`}`;

    const local = drafts.get(key);
    return (local?.isDeviceOnly ? local.content : hasDraft) ? "Draft" : null;
  };
}

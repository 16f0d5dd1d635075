import type { LabelContent, LabelKind } from "@/lib/core/review/label";
import { createDeviceStore } from "../../data/device-store";
import { STORED } from "../../data/storage-names";

export interface LocalDraft {
  /** Null once it is discarded, until the server has dropped its copy too. */
  content: LabelContent | null;
  editedAt: number;
  /** The labels that its author had seen or sent. A save over any other is a clash. */
  basedOn?: string[];
  /** True until the server has a copy. */
  isDeviceOnly?: boolean;
}

/** Written at every keystroke, so a draft outlasts a closed tab, a lost connection and an expired sign-in. */
export const localDrafts = createDeviceStore<LocalDraft>(STORED.labelDrafts);

export const draftKey = (userId: string, scenarioId: string, kind: LabelKind) =>
  `${userId} ${scenarioId} ${kind}`;

/** Drops a draft, unless it has been edited since that time. */
export function dropDraft(key: string, editedAt: number): void {
  if ((localDrafts.get(key)?.editedAt ?? Infinity) <= editedAt) localDrafts.set(key, null);
}

/** Whether the local draft wins over the server's. A later edit elsewhere wins, unless the text is only on this device. */
export function isCurrent(local: LocalDraft, remote: Pick<LocalDraft, "content" | "editedAt">): boolean {
  if (local.isDeviceOnly && local.content) return true;
  return local.editedAt > remote.editedAt || (local.editedAt === remote.editedAt && remote.content !== null);
}

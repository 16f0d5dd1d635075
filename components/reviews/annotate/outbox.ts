import { atom } from "jotai";
import type { ErrorBody, ErrorCode } from "@/lib/core/errors";
import type { LabelContent, LabelKind } from "@/lib/core/review/label";
import { createDeviceStore } from "../../data/device-store";
import { STORED } from "../../data/storage-names";
import { useViewer } from "../../shell/viewer";
import { draftKey } from "./local-draft";

/** A label that its author has submitted, and that the server has not acknowledged. */
export interface Save {
  labelId: string;
  authorId: string;
  teamId: string;
  reviewId: string;
  scenarioId: string;
  number: number;
  kind: LabelKind;
  content: LabelContent;
  editedAt: number;
  basedOn: string[];
  /** Why the last try failed. */
  problem?: ErrorBody;
}

/** Saves use their draft's key, so a later save of a scenario replaces one that is still waiting. */
const store = createDeviceStore<Save>(STORED.outbox);

export const keyOf = ({ authorId, scenarioId, kind }: Save) => draftKey(authorId, scenarioId, kind);

export const enqueue = (save: Save) => store.set(keyOf(save), save);

/** Changes a save, or removes it with null. Does nothing if a later save has replaced it. */
export function updateSave(save: Save, next: Save | null): void {
  if (store.get(keyOf(save))?.labelId === save.labelId) store.set(keyOf(save), next);
}

const TEMPORARY: ErrorCode[] = ["unavailable", "internal", "rate_limited", "authentication_failed"];

/** Whether the save is still retried automatically. A refused save needs its author's attention. */
export const isWaiting = ({ problem }: Save) => !problem || TEMPORARY.includes(problem.code);

/** The viewer's saves in this team, the oldest first. */
export function useOutbox(): Save[] {
  const { userId, teamId } = useViewer();
  return [...store.useAll().values()]
    .filter((save) => save.authorId === userId && save.teamId === teamId)
    .sort((a, b) => a.editedAt - b.editedAt);
}

/** The save that the server last acknowledged, with its count of the scenarios that the viewer has labelled. */
export const lastSavedAtom = atom<{ reviewId: string; number: number; labelled: number } | null>(null);

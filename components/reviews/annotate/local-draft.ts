import { atomWithStorage } from "jotai/utils";
import type { LabelContent, LabelKind } from "@/lib/core/review/label";

export interface LocalDraft {
  content: LabelContent;
  editedAt: number;
}

const create = (key: string) => atomWithStorage<LocalDraft | null>(key, null, undefined, { getOnInit: true });

const atoms = new Map<string, ReturnType<typeof create>>();

/** Written at every keystroke, so it outlasts a closed tab, a lost connection and an expired sign-in. */
export function localDraftAtom(userId: string, scenarioId: string, kind: LabelKind) {
  const key = `assay-draft ${userId} ${scenarioId} ${kind}`;
  const atom = atoms.get(key) ?? create(key);
  atoms.set(key, atom);
  return atom;
}

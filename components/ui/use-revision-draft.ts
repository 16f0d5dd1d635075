import { useState } from "react";
import type { DraftOptions } from "./use-form-draft";

export interface Revision {
  id: string;
  editVersion: string;
  /** Of the revision that is shown. */
  number: number;
  latestNumber: number;
}

/** For something with numbered revisions. An edit that begins on an earlier one has a draft of its own. */
export function useRevisionDraft(noun: string, shown: Revision | undefined): DraftOptions {
  // The name is fixed, so that the draft stays in the form when someone saves a later revision.
  const [name] = useState(() =>
    shown && shown.number < shown.latestNumber ? `${shown.id} #${shown.number}` : (shown?.id ?? "new"),
  );
  return { name: `${noun} ${name}`, version: shown?.editVersion ?? null };
}

import { usePathname, useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { DraftOptions } from "./use-form-draft";

export interface Revision {
  id: string;
  editVersion: string;
  /** The number of the revision that is shown. */
  number: number;
  latestNumber: number;
}

const isEarlier = (shown?: Revision) => !!shown && shown.number < shown.latestNumber;

/**
 * For something with numbered revisions, on a page that draws a new form when its address names another. An edit
 * that begins on an earlier revision has a draft of its own.
 */
export function useRevisionDraft(noun: string, shown: Revision | undefined): DraftOptions {
  const router = useRouter();
  const pathname = usePathname();
  const [opened] = useState(shown);

  // A newer revision has replaced the one that was opened as latest. The edit moves to it, and its draft is merged.
  const isOvertaken = !isEarlier(opened) && isEarlier(shown);
  useEffect(() => {
    if (isOvertaken) router.replace(pathname);
  }, [isOvertaken, router, pathname]);

  return {
    name: `${noun} ${opened?.id ?? "new"}${isEarlier(opened) ? ` #${opened?.number}` : ""}`,
    version: (isOvertaken ? opened : shown)?.editVersion ?? null,
  };
}

import type { Column, Renames } from "@/lib/core/dataset/columns";
import type { DatasetEdit } from "@/lib/core/dataset/schema";
import { currentName } from "../column-renames";

/**
 * Returns the draft's renames and removals that still apply after others' saves, and the columns on which they clash.
 * In a clash, null means a removal.
 */
export function mergeRenames(draft: DatasetEdit, headVersion: number, since: Renames[]) {
  const choices = new Map(draft.resolved?.headVersion === headVersion ? draft.resolved.columns : []);
  const renames: Renames = [];
  const columnConflicts: { column: Column; theirs: Column | null; mine: Column | null }[] = [];

  for (const [column, mine] of draft.renames) {
    const theirs = currentName(column, since);
    if (theirs === mine) continue;

    const choice = theirs === column ? "mine" : choices.get(column);
    if (!choice) columnConflicts.push({ column, theirs, mine });
    if (choice === "mine") renames.push([column, mine]);
  }
  return { renames, columnConflicts };
}

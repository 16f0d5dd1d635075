import type { Case } from "@/lib/core/case/cases";
import { columnsOf, valueAt, withRenames } from "@/lib/core/dataset/columns";
import type { Renames, Column } from "@/lib/core/dataset/columns";
import { describeCase } from "@/lib/core/dataset/describe-case";
import { mergeEdit, sameValue, withCells } from "@/lib/core/dataset/merge-edit";
import type { DatasetEdit } from "@/lib/core/dataset/schema";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { followRenames } from "../column-renames";
import { revisionChanges, sideBySide } from "../diff-versions";
import type { FoundVersion } from "../find-dataset";
import { caseOf, findRevisions, type Revision } from "../revisions";
import { readEdit } from "./read-edit";

/** The case that the user saw, under the current column names. */
function asSeen(revision: Revision | undefined, since: Renames[]): Case | undefined {
  return (
    revision &&
    since.reduce(
      (item, renames) =>
        withRenames(
          item,
          renames.filter(([, to]) => to !== null),
        ),
      caseOf(revision),
    )
  );
}

/** By case, the columns that the draft removes and in which others have saved a value since. */
async function contestedRemovals(db: Db, draft: DatasetEdit, head: FoundVersion, since: Renames[]) {
  const removed = draft.renames.flatMap(([from, to]) => (to === null ? [followRenames(from, since)] : []));
  const changes =
    removed.length > 0 ? await revisionChanges(db, draft.datasetId, draft.baseVersion, head.version) : [];

  const contested = new Map<string, { columns: Column[]; wasSeen: boolean }>();
  for (const { before, after } of changes) {
    if (!after) continue;
    const seen = asSeen(before, since);
    const now = caseOf(after);
    const columns = removed.filter(
      (column) =>
        valueAt(now, column) !== undefined && !sameValue(valueAt(now, column), seen && valueAt(seen, column)),
    );
    if (columns.length > 0) contested.set(now.id, { columns, wasSeen: seen !== undefined });
  }
  return contested;
}

/** Each edited case as it should now be, or undefined where it is archived. */
export async function mergeDraft(db: Db, draft: DatasetEdit, head: FoundVersion, since: Renames[]) {
  const { edits, addedIds, fields } = await readEdit(db, draft, since);

  // In a contested case, removing the column is an edit of that cell like any other.
  const contested = await contestedRemovals(db, draft, head, since);
  for (const [caseId, { columns, wasSeen }] of contested) {
    const edit = edits.get(caseId) ?? { cells: [] };
    if (wasSeen && edit !== "archive")
      edits.set(caseId, {
        cells: [
          ...edit.cells.filter(([column]) => !columns.includes(column)),
          ...columns.map((column): [Column, undefined] => [column, undefined]),
        ],
      });
  }

  const find = (version: number, ids: string[]) => findRevisions(db, draft.datasetId, version, ids);
  const heads = await find(head.version, [...edits.keys()]);
  const bases = draft.baseVersion === head.version ? heads : await find(draft.baseVersion, [...edits.keys()]);
  const choices = new Map(draft.resolved?.headVersion === head.version ? draft.resolved.choices : []);

  const results = new Map<string, Case | undefined>();
  const conflicts = [];

  for (const [caseId, edit] of edits) {
    if (bases.has(caseId) === addedIds.has(caseId)) {
      throw invalid(
        addedIds.has(caseId)
          ? `There already is a case with the id ${quote(caseId)}.`
          : `There is no case ${quote(caseId)}.`,
        fields.get(caseId),
      );
    }
    const current = heads.get(caseId);
    const seen = asSeen(bases.get(caseId), since);
    // As in a file, an empty row is not a case.
    const isEmptied = seen && edit !== "archive" && columnsOf(withCells(seen, edit.cells)).length === 0;
    const { mine, theirs, clashes } = mergeEdit(
      caseId,
      seen,
      current && caseOf(current),
      isEmptied ? "archive" : edit,
    );
    const choice = clashes.length === 0 ? "mine" : choices.get(caseId);
    if (!choice)
      conflicts.push({
        caseId,
        about: [mine, theirs].flatMap((side) => (side ? describeCase(side) : []))[0],
        archivedBy: !mine ? "me" : !theirs ? "them" : null,
        columns: sideBySide(clashes, theirs, mine),
      } as const);

    results.set(caseId, choice === "both" ? (theirs ?? mine) : choice === "theirs" ? theirs : mine);
    if (choice === "both" && mine && theirs) {
      let count = 1;
      let id = caseId;
      while (edits.has(id) || results.has(id) || (await find(head.version, [id])).size > 0)
        id = `${caseId.slice(0, 190).toWellFormed()}-${++count}`;
      results.set(id, { ...mine, id });
    }
  }
  return { results, heads, conflicts, contested, fields };
}

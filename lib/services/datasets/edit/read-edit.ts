import { renamed, type Column, type Renames } from "@/lib/core/dataset/columns";
import { applyEdit, type CaseEdit } from "@/lib/core/dataset/merge-edit";
import { invalid } from "@/lib/core/errors";
import { tryParseTypedJson, type Json } from "@/lib/core/json";
import type { DatasetEdit } from "@/lib/core/schemas/dataset";
import { quote } from "@/lib/core/text";
import { derivedId } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { caseOf, findRevisions } from "../revisions";

/** What has happened to each column's name since a version. */
export async function renamesSince(
  db: Db,
  datasetId: string,
  baseVersion: number,
  headVersion: number,
): Promise<Renames[]> {
  const versions = await db.datasetVersion.findMany({
    where: { datasetId, version: { gt: baseVersion, lte: headVersion }, renames: { not: null } },
    orderBy: { version: "asc" },
  });
  return versions.map(({ renames }) => JSON.parse(renames ?? "[]") as Renames);
}

/** A column's name today. One that was removed keeps its name, so that an edit to it shows as a conflict. */
export function followRenames(column: Column, since: Renames[]): Column {
  return since.reduce((name, renames) => renamed(name, renames) ?? name, column);
}

/** An editor's draft as one edit for each case. */
export async function readEdit(
  db: Db,
  { datasetId, baseVersion, changed, added, archived }: DatasetEdit,
  since: Renames[],
): Promise<{ edits: Map<string, CaseEdit>; addedIds: Set<string> }> {
  const read = (cells: DatasetEdit["changed"][number]["cells"]): CaseEdit => ({
    cells: cells.map(([column, cell]): [Column, Json | undefined] => {
      const value = cell?.isJson ? tryParseTypedJson(cell.text.trim()) : cell?.text;
      if (cell && value === undefined) throw invalid(`${quote(cell.text)} is not valid JSON.`);
      return [followRenames(column, since), value];
    }),
  });

  const edits = new Map<string, CaseEdit>(changed.map(({ caseId, cells }) => [caseId, read(cells)]));
  for (const caseId of archived) edits.set(caseId, "archive");

  // A row that was added and never typed in is no case.
  const rows = added
    .filter((row) => row.caseId || row.cells.some(([, cell]) => cell?.text))
    .map(({ caseId, cells }) => {
      const edit = read(cells);
      return { caseId, edit, derived: derivedId(applyEdit("", undefined, edit)?.input ?? {}) };
    });
  const holders = await findRevisions(
    db,
    datasetId,
    baseVersion,
    rows.flatMap(({ caseId, derived }) => (caseId ? [] : [derived])),
  );

  const addedIds = new Set<string>();
  for (const { caseId, edit, derived } of rows) {
    // A case keeps the id made from its first input, so it may hold this one.
    const holder = caseId ? undefined : holders.get(derived);
    if (holder && !edits.has(derived) && derivedId(caseOf(holder).input) === derived)
      throw invalid(`A new case has the same input as ${quote(derived)}. Give it an id, or remove it.`);
    const id = caseId ?? (holder ? `${derived}-${baseVersion + 1}` : derived);
    if (edits.has(id))
      throw invalid(
        caseId
          ? `Two cases have the id ${quote(id)}.`
          : "Two new cases have the same input. Give each an id, or remove one.",
      );
    edits.set(id, edit);
    addedIds.add(id);
  }
  return { edits, addedIds };
}

import type { Column, Renames } from "@/lib/core/dataset/columns";
import { describeCase } from "@/lib/core/dataset/describe-case";
import { emptyCase, withCells, type CaseEdit } from "@/lib/core/dataset/merge-edit";
import type { DatasetEdit } from "@/lib/core/dataset/schema";
import { invalid } from "@/lib/core/errors";
import { tryParseTypedJson, type Json } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { derivedId } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { followRenames } from "../column-renames";
import { caseOf, findRevisions } from "../revisions";

type Cells = DatasetEdit["changed"][number]["cells"];

function valuesOf(cells: Cells, field: string): [Column, Json | undefined][] {
  return cells.map(([column, cell]) => {
    const value = cell?.isJson ? tryParseTypedJson(cell.text.trim()) : cell?.text;
    if (cell && value === undefined) throw invalid(`${quote(cell.text)} is not valid JSON.`, field);
    return [column, value];
  });
}

/** Reads a draft as one edit for each case. `fields` has each edit's path in the draft, for an error to name. */
export async function readEdit(
  db: Db,
  { datasetId, baseVersion, changed, added, archived }: DatasetEdit,
  since: Renames[],
) {
  const read = (cells: Cells, field: string): CaseEdit => ({
    cells: valuesOf(cells, field).map(([column, value]) => [followRenames(column, since), value]),
  });

  const edits = new Map<string, CaseEdit>(
    changed.map(({ caseId, cells }, index) => [caseId, read(cells, `changed.${index}`)]),
  );
  const fields = new Map(changed.map(({ caseId }, index) => [caseId, `changed.${index}`]));
  for (const caseId of archived) edits.set(caseId, "archive");

  // A row that was added and never typed in is not a case.
  const rows = added
    .map((row, index) => ({ ...row, field: `added.${index}` }))
    .filter((row) => row.caseId || row.cells.some(([, cell]) => cell?.text))
    .map(({ caseId, cells, field }) => {
      // Use the column names that the user saw, so that a draft which is sent again makes the same ids.
      const item = withCells(emptyCase(caseId ?? ""), valuesOf(cells, field));
      return { caseId, edit: read(cells, field), field, item, derived: derivedId(item.input) };
    });
  const holders = await findRevisions(
    db,
    datasetId,
    baseVersion,
    rows.flatMap(({ caseId, derived }) => (caseId ? [] : [derived])),
  );

  const addedIds = new Set<string>();
  for (const { caseId, edit, field, item, derived } of rows) {
    if (Object.keys(item.input).length === 0)
      throw invalid(`The new case ${describeCase(item)} has no input. Give it one, or remove it.`, field);
    // A case keeps the id made from its first input, so an edited case may already have this id.
    const holder = caseId ? undefined : holders.get(derived);
    if (holder && !edits.has(derived) && derivedId(caseOf(holder).input) === derived)
      throw invalid(
        `The new case ${describeCase(item)} has the same input as a saved one. Give it an id, or remove it.`,
        field,
      );
    const id = caseId ?? (holder ? `${derived}-${baseVersion + 1}` : derived);
    if (edits.has(id))
      throw invalid(
        caseId
          ? `Two cases have the id ${quote(id)}.`
          : `The new case ${describeCase(item)} has the same input as another. Give it an id, or remove it.`,
        field,
      );
    edits.set(id, edit);
    fields.set(id, field);
    addedIds.add(id);
  }
  return { edits, addedIds, fields };
}

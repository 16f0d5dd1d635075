import type { Case } from "@/lib/core/case/cases";
import { columnsOf, type Column, type Part } from "@/lib/core/dataset/columns";
import { changedColumns } from "@/lib/core/dataset/merge-edit";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import { turnTaker } from "@/lib/files/in-turns";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { withReferences, type NewFiles } from "../attachments/case-attachments";
import type { Context } from "../use-case";
import { erasedCaseFinder } from "./erased-cases";
import { caseOf, nextPosition, revisionsOf } from "./revisions";
import { writeVersion, type NewVersion, type Write } from "./write-version";

/** The new case, with the stored one's values in every column that is not `replaced`. */
function mergeColumns(stored: Case, item: Case, replaced: Set<Column>): Case {
  const fieldsOf = (part: Part) => {
    const kept = Object.entries(stored[part]).filter(
      ([field]) => !replaced.has(`${part}.${field}`) || Object.hasOwn(item[part], field),
    );
    return { ...Object.fromEntries(kept), ...item[part] };
  };
  const { expected } = replaced.has("expected") ? item : stored;
  return {
    id: item.id,
    input: fieldsOf("input"),
    expected,
    metadata: fieldsOf("metadata"),
    spec: fieldsOf("spec"),
  };
}

/**
 * Merges by case id. A case that the new ones leave out stays in the dataset. One that they name is replaced whole
 * or, given `replaced`, only in those columns. An erased case stays erased, and counts as unchanged.
 */
export async function planMerge(
  db: Db,
  dataset: Pick<Dataset, "id" | "version"> | null,
  cases: Case[],
  replaced?: Set<Column>,
) {
  const findErased = dataset && (await erasedCaseFinder(db, dataset.id));
  const incoming = new Map<string, Case>();
  const files = new Map() as NewFiles;
  const takeTurns = turnTaker();
  for (const item of cases) {
    if (!findErased?.(item.id)) incoming.set(item.id, await withReferences(item, files));
    await takeTurns();
  }
  const erasedCount = cases.length - incoming.size;
  const writes: (Write & { item: Case })[] = [];
  const columns = new Set<string>();
  let existing = 0;

  for await (const revisions of dataset ? revisionsOf(db, dataset.id, dataset.version) : []) {
    for (const revision of revisions) {
      const stored = caseOf(revision);
      const given = incoming.get(revision.caseId);
      const item = given && replaced ? mergeColumns(stored, given, replaced) : given;
      incoming.delete(revision.caseId);
      existing++;
      for (const column of columnsOf(item ?? stored)) columns.add(column);
      if (item && changedColumns(stored, item).length > 0)
        writes.push({ item, position: revision.position, replaces: revision.id });
    }
  }

  const counts = {
    added: incoming.size,
    changed: writes.length,
    unchanged: cases.length - incoming.size - writes.length,
  };
  let position = dataset ? await nextPosition(db, dataset.id) : 0;
  for (const item of incoming.values()) {
    writes.push({ item, position: position++ });
    for (const column of columnsOf(item)) columns.add(column);
    await takeTurns();
  }
  const lacking = writes.find(({ item }) => Object.keys(item.input).length === 0);
  if (lacking)
    throw invalid(`The case ${quote(lacking.item.id)} would have no input. Check its id, or give it one.`);
  return { writes, files, counts, erasedCount, columns, caseCount: existing + counts.added };
}

export async function mergeCases(
  context: Context,
  dataset: Dataset,
  cases: Case[],
  about: Pick<NewVersion, "message" | "mapping">,
  replaced?: Set<Column>,
) {
  const { counts, ...merge } = await planMerge(context.db, dataset, cases, replaced);
  return { version: await writeVersion(context, dataset, { ...merge, ...about }), ...counts };
}

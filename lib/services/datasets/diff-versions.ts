import type { Case } from "@/lib/core/case/cases";
import { gridCell } from "@/lib/core/dataset/cell";
import { orderColumns, valueAt, type Column } from "@/lib/core/dataset/columns";
import { foldForSearch, searchTextOf } from "@/lib/core/dataset/filter";
import { changedColumns } from "@/lib/core/dataset/merge-edit";
import { version } from "@/lib/core/dataset/schema";
import { id, pageQuery } from "@/lib/core/values/schemas";
import { slicePage } from "@/lib/core/web/paging";
import type { Db } from "@/lib/platform/database/client";
import { CHUNK } from "../chunks";
import { useCase } from "../use-case";
import { findVersion } from "./find-dataset";
import { caseOf, inVersion, nextPosition, type Revision } from "./revisions";

/** Each case whose revision differs between two versions. Revisions that they share are never read. */
export async function revisionChanges(db: Db, datasetId: string, from: number, to: number) {
  const changes = new Map<string, { before?: Revision; after?: Revision }>();
  const end = await nextPosition(db, datasetId);

  for (let start = 0; start < end; start += 5 * CHUNK) {
    for (const [side, here, other] of [
      ["before", from, to],
      ["after", to, from],
    ] as const) {
      const elsewhere = { OR: [{ fromVersion: { gt: other } }, { toVersion: { lte: other } }] };
      const where = {
        AND: [inVersion(datasetId, here), elsewhere],
        position: { gte: start, lt: start + 5 * CHUNK },
      };
      for (const revision of await db.caseRevision.findMany({ where, omit: { searchText: true } })) {
        changes.set(revision.caseId, { ...changes.get(revision.caseId), [side]: revision });
      }
    }
  }
  const positionOf = ({ before, after }: { before?: Revision; after?: Revision }) =>
    (after ?? before)?.position ?? 0;
  return [...changes.values()].sort((a, b) => positionOf(a) - positionOf(b));
}

export function sideBySide(columns: Column[], first: Case | undefined, second: Case | undefined) {
  const cell = (item: Case | undefined, column: Column) => gridCell(item && valueAt(item, column), 20_000);
  return orderColumns(columns).map((column) => ({
    column,
    cells: [cell(first, column), cell(second, column)] as const,
  }));
}

export const diffVersions = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ datasetId: id, from: version, to: version }),
  async run({ datasetId, from, to, search, page }, { db, teamId }) {
    for (const wanted of [from, to]) await findVersion(db, teamId, datasetId, wanted);

    const changes = (await revisionChanges(db, datasetId, from, to)).flatMap((change) => {
      const [before, after] = [change.before, change.after].map((revision) => revision && caseOf(revision));
      const columns = changedColumns(before, after);
      const kind = !before ? "added" : !after ? "archived" : "changed";
      return columns.length > 0
        ? [{ caseId: (after ?? before)?.id ?? "", kind, before, after, columns } as const]
        : [];
    });
    const count = (wanted: string) => changes.filter(({ kind }) => kind === wanted).length;
    const words = foldForSearch(search).trim();
    const shown = words
      ? changes.filter(({ before, after }) =>
          [before, after].some((item) => item && searchTextOf(item).includes(words)),
        )
      : changes;

    return {
      counts: { added: count("added"), changed: count("changed"), archived: count("archived") },
      total: shown.length,
      rows: slicePage(shown, page).map(({ caseId, kind, before, after, columns }) => ({
        caseId,
        kind,
        columns: sideBySide(columns, before, after),
      })),
    };
  },
});

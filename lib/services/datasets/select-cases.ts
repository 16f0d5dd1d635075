import { LRUCache } from "lru-cache";
import sql from "sql-template-tag";
import { foldForSearch, meetsCondition, takesValue } from "@/lib/core/dataset/filter";
import type { CaseQuery } from "@/lib/core/dataset/schema";
import { shared } from "@/lib/engine/shared";
import { hashOf } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { escapeLike } from "../lists";
import { query as ask } from "../query";
import { caseOf, inVersion, inVersionSql, type Revision } from "./revisions";
import { findSliceVersion } from "./slices/find-slice";

/** Only an erasure changes a version, so a query's matches are cached for all its pages. */
const selections = shared("selections", () => new LRUCache<string, number[]>({ max: 8 }));

/** The positions of the cases that a query matches, in order. The caller has checked the dataset and version. */
export async function selectCases(db: Db, query: CaseQuery): Promise<number[]> {
  const { datasetId, version, search, conditions, sliceId } = query;
  const slice = sliceId ? await findSliceVersion(db, datasetId, sliceId) : null;
  const erased = await db.caseRevision.count({ where: { datasetId, erasedAt: { not: null } } });
  // The key is hashed, since a search may be for a person who is then erased.
  const key = hashOf(JSON.stringify([datasetId, version, erased, search, conditions, slice?.id]));
  const known = selections.get(key);
  if (known) return known;

  const texts = [
    search,
    ...conditions.filter(({ operator }) => takesValue(operator)).map(({ value }) => value),
  ];
  const patterns = texts
    .map((text) => foldForSearch(text).trim())
    .filter(Boolean)
    .map((text) => `%${escapeLike(text)}%`);

  const [row] = await ask<{ list: string | null }>(
    db,
    sql`
    SELECT json_agg(position)::text AS list FROM "CaseRevision"
    WHERE ${inVersionSql(datasetId, version, slice?.caseIds)} AND "searchText" LIKE ALL(${patterns}::text[])`,
  );
  let positions = (JSON.parse(row?.list ?? "[]") as number[]).sort((a, b) => a - b);

  // The database has ruled out what it can. A condition on one column needs the case itself.
  if (conditions.length > 0) {
    const kept: number[] = [];
    for await (const revisions of revisionsAt(db, query, positions)) {
      for (const revision of revisions) {
        const item = caseOf(revision);
        if (conditions.every((condition) => meetsCondition(item, condition))) kept.push(revision.position);
      }
    }
    positions = kept;
  }

  selections.set(key, positions);
  return positions;
}

async function* revisionsAt(
  db: Db,
  { datasetId, version }: CaseQuery,
  positions: number[],
): AsyncGenerator<Revision[]> {
  for (const chunk of chunksOf(positions)) {
    yield await db.caseRevision.findMany({
      where: { ...inVersion(datasetId, version), position: { in: chunk } },
      orderBy: { position: "asc" },
      omit: { searchText: true },
    });
  }
}

export async function casesAt(db: Db, query: CaseQuery, positions: number[]) {
  const cases = [];
  for await (const revisions of revisionsAt(db, query, positions)) cases.push(...revisions.map(caseOf));
  return cases;
}

export async function selectCaseIds(db: Db, query: CaseQuery): Promise<string[]> {
  const ids: string[] = [];
  for await (const revisions of revisionsAt(db, query, await selectCases(db, query)))
    ids.push(...revisions.map(({ caseId }) => caseId));
  return ids;
}

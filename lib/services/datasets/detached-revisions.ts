import sql, { type Sql } from "sql-template-tag";
import { v7 as newId } from "uuid";
import type { Case } from "@/lib/core/case/cases";
import type { Database, Dataset, Db, Experiment } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { lockRow } from "../lock-row";
import { keepErased } from "./erased-cases";
import {
  insertRevisions,
  nextPosition,
  readRevisions,
  revisionRow,
  revisionsById,
  type Revision,
} from "./revisions";

// An uploaded run may have cases that must not be added to its dataset. Its attempts then point to detached
// revisions, whose range of versions is empty and below 0, so that no version holds them.

export const DETACHED = { fromVersion: { lt: 0 } };

/** The positions that these cases have in an experiment. No other case of the dataset has them. */
export function positionsOfCases({ datasetId, datasetVersion }: Experiment, caseIds: string[]): Sql {
  return sql`
    SELECT position FROM ${revisionsById(datasetId, datasetVersion, caseIds)}
    UNION SELECT r.position FROM unnest(${caseIds}::text[]) AS wanted(id), LATERAL (
      SELECT position FROM "CaseRevision"
      WHERE "datasetId" = ${datasetId}::uuid AND "caseId" = wanted.id AND "fromVersion" < 0) r`;
}

/** For each of these cases that the dataset has ever had, its revision of the highest or the lowest `fromVersion`. */
export function outermostRevisions(db: Db, datasetId: string, caseIds: string[], order: Sql, upTo: number) {
  const select = (chunk: string[]) => sql`
    SELECT r.* FROM unnest(${chunk}::text[]) AS wanted(id), LATERAL (
      SELECT * FROM "CaseRevision"
      WHERE "datasetId" = ${datasetId}::uuid AND "caseId" = wanted.id AND "fromVersion" <= ${upTo}
      ORDER BY "fromVersion" ${order} LIMIT 1) r`;
  return readRevisions(db, caseIds, select);
}

/** Stores the cases as detached revisions, without changing the dataset. */
export async function detachCases(db: Database, dataset: Dataset, cases: Case[]): Promise<Revision[]> {
  const { id: datasetId, teamId, version } = dataset;
  const revisions: Revision[] = [];

  for (const chunk of chunksOf(cases)) {
    await db.$transaction(async (tx) => {
      await lockRow(tx, "Dataset", datasetId);
      const ids = chunk.map(({ id }) => id);
      const lowest = await outermostRevisions(tx, datasetId, ids, sql`ASC`, version);
      let position = await nextPosition(tx, datasetId);

      const rows = chunk.map((item) => {
        const known = lowest.get(item.id);
        const below = Math.min(0, known?.fromVersion ?? 0) - 1;
        const place = { position: known?.position ?? position++, fromVersion: below, toVersion: below };
        return { id: newId(), teamId, datasetId, ...place, ...revisionRow(item) };
      });
      const stored = await keepErased(tx, datasetId, rows);
      await insertRevisions(tx, teamId, stored);
      revisions.push(...stored);
    });
  }
  return revisions;
}

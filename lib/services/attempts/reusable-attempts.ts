// Where an attempt that can be reused is found, for a launch's preview and for its run.
import sql, { type Sql } from "sql-template-tag";
import { traitsOf } from "@/lib/core/agent/schema";
import type { Db, Experiment, Prisma, Snapshot } from "@/lib/platform/database/client";
import { configOf } from "../agents/snapshots";
import { NEWEST_FIRST } from "../lists";

/** Each experiment that reuses carries the outputs forward, so a few of the newest are enough. */
const MOST_SOURCES = 20;

type Wanted = Pick<Experiment, "datasetId" | "toolPolicy"> & { snapshot: Snapshot; id?: string };

/** The ids of the dataset's earlier experiments of the same content: the pinned baseline, and then the newest first. */
export async function findSources(
  db: Db,
  { id, datasetId, toolPolicy, snapshot }: Wanted,
): Promise<string[]> {
  const where: Prisma.ExperimentWhereInput = {
    datasetId,
    mode: "batch",
    archivedAt: null,
    id: id ? { lt: id } : undefined,
    snapshot: { contentHash: snapshot.contentHash },
    toolPolicy: traitsOf(configOf(snapshot)).hasTools ? toolPolicy : undefined,
  };
  const select = { id: true };
  const { baselineId } = await db.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  const pinned = baselineId
    ? await db.experiment.findMany({ where: { AND: [where, { id: baselineId }] }, select })
    : [];
  const newest = await db.experiment.findMany({ where, select, orderBy: NEWEST_FIRST, take: MOST_SOURCES });
  return [...new Set([...pinned, ...newest].map((experiment) => experiment.id))];
}

/**
 * Selects the first source's attempt with an output for this repetition of the revision `r`, if there is one. Of a case's
 * own settings, only its limit on turns reaches an agent on the server. OFFSET keeps each lookup by index.
 */
export function reusableAttemptSql(sourceIds: string[], repetition: Sql): Sql {
  return sql`
    SELECT s.*, o."contentHash" = r."contentHash" AS "isSameCase"
    FROM unnest(${sourceIds}::uuid[]) source (id),
      LATERAL (SELECT * FROM "Attempt" WHERE "experimentId" = source.id AND position = r.position AND repetition = ${repetition} OFFSET 0) s,
      LATERAL (SELECT "caseId", input, spec, "contentHash" FROM "CaseRevision" WHERE id = s."revisionId" OFFSET 0) o
    WHERE s.status = 'succeeded' AND s."erasedAt" IS NULL AND o."caseId" = r."caseId" AND o.input = r.input
      AND (o.spec = r.spec OR strpos(o.spec || r.spec, '"maxTurns"') = 0)
    LIMIT 1`;
}

/** When the output of the attempt `source` was made. */
export const MADE_AT_SQL = sql`coalesce(source."reusedFrom", (SELECT "createdAt" FROM "Experiment" WHERE id = source."experimentId"))`;

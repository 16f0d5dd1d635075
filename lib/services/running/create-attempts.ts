import sql from "sql-template-tag";
import { v7 as newId } from "uuid";
import { QUEUED } from "@/lib/core/experiment/attempts";
import { inRunOrder } from "@/lib/engine/early-stop";
import type { Attempt, Db, EarlyStop, Experiment } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { chunksOf } from "../chunks";
import { inVersionSql } from "../datasets/revisions";
import { insertRows } from "../insert-rows";
import { query } from "../query";

type Revision = [id: string, position: number, isDue: boolean];

async function revisionsToRun(db: Db, experiment: Experiment, stop: EarlyStop | null): Promise<Revision[]> {
  const { id, sliceVersionId } = experiment;
  const slice = sliceVersionId
    ? await db.sliceVersion.findUniqueOrThrow({ where: { id: sliceVersionId } })
    : null;
  // A case that is erased after the launch keeps its place in the order, so that every arm has the same cases.
  const isStillDue = stop
    ? sql`"erasedAt" > ${stop.createdAt}`
    : sql`EXISTS (SELECT FROM "Attempt" WHERE "experimentId" = ${id}::uuid AND position = r.position)`;

  const [row] = await query<{ revisions: string | null }>(
    db,
    sql`
    SELECT json_agg(json_build_array(id, position, "erasedAt" IS NULL OR ${isStillDue}) ORDER BY position)::text AS revisions
    FROM "CaseRevision" r WHERE ${inVersionSql(experiment.datasetId, experiment.datasetVersion, slice?.caseIds)}`,
  );
  const all = JSON.parse(row?.revisions ?? "[]") as Revision[];
  const due = all.filter(([, , isDue]) => isDue);
  if (!stop) return due;
  // An erasure during the launch leaves fewer than were planned. An erased case makes up the number, and is never run.
  const erased = all.filter(([, , isDue]) => !isDue);
  return [...inRunOrder(due, stop.id, ([, position]) => String(position)), ...erased].slice(0, stop.admitted);
}

/**
 * Creates a row for every case and repetition, less the cases that are erased by now or that an early stop has not
 * admitted. It gives the experiment's number of cases, and is safe to run again after an interruption.
 */
export async function createAttempts(
  db: Db,
  experiment: Experiment,
  stop: EarlyStop | null = null,
): Promise<number> {
  const { id: experimentId, teamId, repetitions, startedAt } = experiment;
  const cases = await revisionsToRun(db, experiment, stop);
  for (const revisions of chunksOf(cases)) {
    const attempts = revisions.flatMap(([revisionId, position]) =>
      Array.from({ length: repetitions }, (_, index): Attempt => ({
        id: newId(),
        teamId,
        experimentId,
        revisionId,
        position,
        repetition: index + 1,
        ...QUEUED,
      })),
    );
    for (const chunk of chunksOf(attempts)) {
      await yieldToRequests();
      await insertRows(db, "Attempt", chunk);
    }
  }
  const caseCount = stop ? undefined : cases.length;
  await db.experiment.update({
    where: { id: experimentId },
    data: { startedAt: startedAt ?? new Date(), caseCount },
  });
  return caseCount ?? experiment.caseCount;
}

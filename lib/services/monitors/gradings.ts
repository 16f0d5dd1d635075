// A monitor's queue of work, which is its pending scores. The caller holds the monitor's lock.
import sql, { type Sql } from "sql-template-tag";
import { v7 as newId } from "uuid";
import type { Db, Monitor } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { CHUNK } from "../chunks";
import { insertRows } from "../insert-rows";
import { query } from "../query";
import { pendingScore } from "../scores/pending-score";
import type { PlannedMonitor } from "./find-monitor";

/** When the trace of a monitor's score began, in ms. */
export const timeOfScore = (scoreId: string) => parseInt(scoreId.slice(0, 8) + scoreId.slice(9, 13), 16);

/** Has the hours of these traces counted again. A late span can move a trace's start, so its end's hour counts too. */
export async function markHours(tx: Db, { id, teamId, filter }: Monitor, traceIds: string[]): Promise<void> {
  if (filter === null || traceIds.length === 0) return;
  await query(
    tx,
    sql`
    INSERT INTO "MonitorHour" AS h ("teamId", "monitorId", start, changes)
    SELECT DISTINCT ${teamId}::uuid, ${id}::uuid, date_trunc('hour', moment, 'UTC'), 1
    FROM "ProductionTrace" t, LATERAL (VALUES (t."startedAt"), (t."startedAt" + t."latencyMs" * interval '1 ms')) ends (moment)
    WHERE t.id = ANY(${traceIds}::uuid[]) AND moment IS NOT NULL
    ON CONFLICT ("monitorId", start) DO UPDATE SET changes = h.changes + 1`,
  );
}

/** Queues the traces for each series that has no score of them. Call `wake` once the transaction has committed. */
export async function addGradings(
  tx: Db,
  { id, teamId, series }: Pick<PlannedMonitor, "id" | "teamId" | "series">,
  traceIds: string[],
): Promise<void> {
  if (traceIds.length === 0) return;

  // The lock passes over a trace that retention is deleting. A sender's clock may be far off, in either direction.
  const lacking = await query<{ traceId: string; seriesId: string; msecs: number }>(
    tx,
    sql`
    SELECT t.id AS "traceId", series.id AS "seriesId",
      greatest(0, floor(extract(epoch FROM least(t."startedAt", t."receivedAt")) * 1000))::float8 AS msecs
    FROM "ProductionTrace" t, unnest(${series.map((one) => one.id)}::uuid[]) series (id)
    WHERE t.id = ANY(${traceIds}::uuid[]) AND t."erasedAt" IS NULL
      AND NOT EXISTS (SELECT FROM "Score" s WHERE s."traceId" = t.id AND s."seriesId" = series.id OFFSET 0)
    FOR KEY SHARE OF t`,
  );
  if (lacking.length === 0) return;

  const scores = lacking.map(({ msecs, ...place }) => ({
    ...pendingScore({ teamId, attemptId: null, ...place }),
    id: newId({ msecs }),
  }));
  await insertRows(tx, "Score", scores);
  await runtime().queue.send("monitor", id, tx);
}

/** Applies `change`, the start of an UPDATE or a DELETE, to a chunk of the monitor's scores. Gives their traces. */
export async function changeScores(tx: Db, monitor: Monitor, change: Sql, where: Sql): Promise<string[]> {
  const rows = await query<{ traceId: string }>(
    tx,
    sql`${change} WHERE id = ANY(ARRAY(SELECT id FROM "Score" WHERE ${where} LIMIT ${CHUNK})) RETURNING "traceId"`,
  );
  const traceIds = rows.map(({ traceId }) => traceId);
  await markHours(tx, monitor, traceIds);
  return traceIds;
}

export const inSeries = (series: { id: string }[]) =>
  sql`"seriesId" = ANY(${series.map(({ id }) => id)}::uuid[])`;

/** The ids of those of the series that have a pending score. */
export async function seriesWithPendingScores(db: Db, series: { id: string }[]): Promise<string[]> {
  const rows = await query<{ id: string }>(
    db,
    sql`
    SELECT series.id FROM unnest(${series.map(({ id }) => id)}::uuid[]) series (id), LATERAL (
      SELECT FROM "Score" WHERE "seriesId" = series.id AND status = 'pending' ORDER BY id LIMIT 1) first`,
  );
  return rows.map(({ id }) => id);
}

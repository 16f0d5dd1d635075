import sql from "sql-template-tag";
import { NIL } from "uuid";
import { TallyCounter, type TalliedScore, type TalliedTrace, type Tally } from "@/lib/core/monitor/tally";
import { passes } from "@/lib/core/score/scores";
import { sum } from "@/lib/core/stats/moments";
import { groupBy } from "@/lib/core/values/group-by";
import { HOUR_MS } from "@/lib/core/values/time";
import type { Database, Db, MonitorHour } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { runtime } from "@/lib/platform/runtime";
import { chunksOf } from "../chunks";
import { plainDefinition } from "../evaluators/definitions";
import { query } from "../query";
import { filterSql } from "../traces/filter-sql";
import { found } from "../use-case";
import { filterOf, loadMonitors, lockMonitor, type PlannedMonitor } from "./find-monitor";
import { addGradings } from "./gradings";
import { lookedBackSql } from "./look-back";

const TRACES_AT_ONCE = 1000;

/** While one worker counts an hour, others leave it alone for this long. */
const HOLD = sql`"dueAt" = now() + interval '20 seconds'`;

/** An hour then rests this many times as long as it took to count, so that busy hours take little of the database. */
const REST = 30;

type Hour = Pick<MonitorHour, "monitorId" | "start" | "changes" | "lookBackAt" | "tallies">;

type Row = TalliedTrace & { id: string; startedAt: Date; isLookedBack: boolean | null };

const isHour = ({ monitorId, start }: Hour) =>
  sql`"monitorId" = ${monitorId}::uuid AND start = ${start}::timestamptz`;

/** Counts each hour that has changed, the newest first, and takes the traces that a look back asks of it. */
export async function countChangedHours(shutdown: AbortSignal): Promise<void> {
  const { db } = runtime();
  while (!shutdown.aborted) {
    const [hour] = await query<Hour>(
      db,
      sql`
      UPDATE "MonitorHour" SET ${HOLD} WHERE ("monitorId", start) = (
        SELECT "monitorId", start FROM "MonitorHour" WHERE changes > 0 AND "dueAt" <= now()
        ORDER BY start DESC LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING "monitorId", start, changes, "lookBackAt", tallies`,
    );
    if (!hour) return;
    await countHour(db, hour, shutdown);
  }
}

async function countHour(db: Database, hour: Hour, shutdown: AbortSignal): Promise<void> {
  const began = Date.now();
  const monitor = found((await loadMonitors(db, { id: hour.monitorId }))[0], "monitor");
  const counter = new TallyCounter();

  for (let after = { startedAt: hour.start, id: NIL as string }; ;) {
    await yieldToRequests();
    if (shutdown.aborted) return;

    const traces = await readTraces(db, monitor, hour, after);
    await takeLookedBack(db, hour, traces);
    const scores = await readScores(db, monitor, traces);
    for (const trace of traces) counter.add(trace, scores.get(trace.id) ?? []);

    if (traces.length < TRACES_AT_ONCE) break;
    after = found(traces.at(-1), "trace");
    await query(db, sql`UPDATE "MonitorHour" SET ${HOLD} WHERE ${isHour(hour)}`);
  }

  const tallies = await talliesToKeep(db, monitor.teamId, hour, counter.tallies);
  // A look back's hour took long for its writes, and is about to get its scores.
  const restMs = hour.lookBackAt ? 0 : REST * (Date.now() - began);
  await query(
    db,
    sql`
    UPDATE "MonitorHour"
    SET tallies = ${JSON.stringify(tallies)}, "dueAt" = now() + ${restMs}::float8 * interval '1 ms',
      changes = CASE WHEN changes = ${hour.changes} THEN 0 ELSE changes END,
      "lookBackAt" = nullif("lookBackAt", ${hour.lookBackAt}::timestamptz)
    WHERE ${isHour(hour)}`,
  );
}

/** An hour's figures outlast its traces, so those that retention has spared must not take their place. */
async function talliesToKeep(db: Db, teamId: string, hour: Hour, counted: Tally[]): Promise<Tally[]> {
  const stored = JSON.parse(hour.tallies) as Tally[];
  const tracesIn = (tallies: Tally[]) => sum(tallies.map(({ traces }) => traces));
  if (tracesIn(counted) >= tracesIn(stored)) return counted;

  const days = (await db.privacySettings.findUnique({ where: { teamId } }))?.retentionDays ?? Infinity;
  return hour.start.getTime() < Date.now() - days * 24 * HOUR_MS ? stored : counted;
}

/** Reads the traces that do not match too, so that a statement's work is bounded whatever the filter. */
async function readTraces(db: Db, monitor: PlannedMonitor, hour: Hour, after: Pick<Row, "id" | "startedAt">) {
  const matches = await filterSql(db, monitor.teamId, filterOf(monitor), { perTrace: true });
  return query<Row>(
    db,
    sql`
    SELECT id, "startedAt", version, hashtext("sessionId") AS "sessionHash", "hasError", "latencyMs", "costUsd",
      ${matches} IS TRUE AS matches,
      ${hour.lookBackAt ? lookedBackSql(monitor, hour.lookBackAt) : sql`false`} AS "isLookedBack"
    FROM "ProductionTrace" t
    WHERE "teamId" = ${monitor.teamId}::uuid AND "startedAt" < ${new Date(hour.start.getTime() + HOUR_MS)}::timestamptz
      AND ("startedAt", id) > (${after.startedAt}::timestamptz, ${after.id}::uuid)
    ORDER BY "startedAt", id LIMIT ${TRACES_AT_ONCE}`,
  );
}

async function takeLookedBack(db: Database, { monitorId, start }: Hour, traces: Row[]): Promise<void> {
  const ids = traces.filter(({ matches, isLookedBack }) => matches && isLookedBack).map(({ id }) => id);
  for (const chunk of chunksOf(ids, 250)) {
    await db.$transaction(async (tx) => {
      const monitor = await lockMonitor(tx, monitorId);
      const isStillWanted = await tx.monitorHour.count({
        where: { monitorId, start, lookBackAt: { not: null } },
      });
      if (isStillWanted) await addGradings(tx, monitor, chunk);
    });
    runtime().queue.wake("monitor");
  }
}

async function readScores(
  db: Db,
  { allSeries }: PlannedMonitor,
  traces: Row[],
): Promise<Map<string, TalliedScore[]>> {
  const definitions = new Map(allSeries.map(({ id, version }) => [id, plainDefinition(version.definition)]));
  const rows = await query<Omit<TalliedScore, "passed"> & { traceId: string }>(
    db,
    sql`
    SELECT s.* FROM unnest(${traces.map(({ id }) => id)}::uuid[]) t (id), LATERAL (
      SELECT "traceId", "seriesId", status::text, number FROM "Score" WHERE "traceId" = t.id OFFSET 0) s
    WHERE s."seriesId" = ANY(${[...definitions.keys()]}::uuid[])`,
  );
  const scores = rows.map((row) => ({
    ...row,
    passed: row.number !== null && !!passes(row.number, found(definitions.get(row.seriesId), "series")),
  }));
  return groupBy(scores, ({ traceId }) => traceId);
}

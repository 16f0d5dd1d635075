import sql from "sql-template-tag";
import { v7 as newId } from "uuid";
import { AppError } from "@/lib/core/errors";
import { capBlocks } from "@/lib/core/spend/spend";
import { schedule, type Plan } from "@/lib/engine/scheduler";
import type { Database, Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { loadEvaluator } from "../evaluators/versions";
import { query } from "../query";
import { storeFailureOf } from "../running/store-or-reduce";
import { recoverGradings } from "../running/take-over";
import { reachedCap } from "../spend/caps";
import { changeAllScores } from "./control-monitor";
import { isPaused, loadMonitors, lockMonitor, type PlannedMonitor } from "./find-monitor";
import { inSeries, markHours, seriesWithPendingScores } from "./gradings";
import { handOverWaiting, renewOutdatedSeries } from "./monitor-series";
import { monitorStore, pauseRun } from "./monitor-store";

/** How many calls each of a monitor's evaluators has in flight, unless its connection allows fewer. */
const CALLS_AT_ONCE = 8;

const FIRST_FAILURES = 5;

/** Grades what waits for a monitor. It is safe to call at any time, and any number of times. */
export async function runMonitor(id: string, shutdown: AbortSignal): Promise<void> {
  const { db, queue } = runtime();
  const [before] = await loadMonitors(db, { id });
  if (!before) return;
  await renewOutdatedSeries(db, before);

  const key = newId();
  const monitor = await db.$transaction((tx) => takeOver(tx, id, key));
  if (monitor.allSeries.length > monitor.series.length) await handOverWaiting(db, monitor);
  if (!isPaused(monitor)) await gradeWaiting(db, monitor, key, shutdown);

  const [after = monitor] = await loadMonitors(db, { id });
  if (after.filter === null && after.pausedReason !== null) await failWaiting(db, after, after.pausedReason);
  else if (!shutdown.aborted && (await canGradeNow(db, after))) await queue.send("monitor", id);
}

/** Becomes the only run that may claim the monitor's work, and recovers what an earlier run left in flight. */
async function takeOver(tx: Db, id: string, runKey: string): Promise<PlannedMonitor> {
  const monitor = await lockMonitor(tx, id);
  await tx.monitor.update({ where: { id }, data: { runKey } });

  const lost = await query<{ traceId: string }>(
    tx,
    sql`SELECT "traceId" FROM "Score" WHERE ${inSeries(monitor.allSeries)} AND status = 'executing'`,
  );
  if (lost.length > 0) for (const series of monitor.allSeries) await recoverGradings(tx, series);
  await markHours(
    tx,
    monitor,
    lost.map(({ traceId }) => traceId),
  );
  return monitor;
}

async function gradeWaiting(
  db: Database,
  monitor: PlannedMonitor,
  key: string,
  shutdown: AbortSignal,
): Promise<void> {
  if ((await seriesWithPendingScores(db, monitor.series)).length === 0) return;
  try {
    // Every series gets its slots, since more traces may come during the run.
    const graders: Plan["graders"] = [];
    for (const { id: seriesId, version } of monitor.series) {
      const tried = await query(
        db,
        sql`SELECT 1 FROM "Score" WHERE "seriesId" = ${seriesId}::uuid AND tries > 0 AND status <> 'skipped' LIMIT 1`,
      );
      graders.push({ seriesId, evaluator: await loadEvaluator(db, version), isUntried: tried.length === 0 });
    }
    const plan = { agent: null, scorers: [], graders, concurrency: () => CALLS_AT_ONCE };
    const failedBefore = await firstFailures(db, monitor);
    await schedule(plan, monitorStore(db, monitor.id, key), shutdown).catch(async (error: unknown) => {
      // The retried job recovers the calls in flight. Pause, so that it does not pay for more that would be lost too.
      await pauseRun(db, monitor.id, key, `Results could not be stored (${storeFailureOf(error)}).`);
      throw error;
    });
    for (const [seriesId, reason] of await firstFailures(db, monitor))
      if (!failedBefore.has(seriesId)) await pauseRun(db, monitor.id, key, reason);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await pauseRun(db, monitor.id, key, error.message);
  }
}

/**
 * The series that have only errors so far, and enough of them, each with the reason to pause. On thin traffic a run
 * holds one trace, so the scheduler never sees the first calls together.
 */
async function firstFailures(db: Db, { filter, series }: PlannedMonitor): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  for (const { id } of filter === null ? [] : series) {
    const first = (status: string, count: number) =>
      query<{ comment: string | null }>(
        db,
        sql`SELECT comment FROM "Score" WHERE "seriesId" = ${id}::uuid AND status = ${status}::"ScoreStatus" ORDER BY id LIMIT ${count}`,
      );
    if ((await first("graded", 1)).length > 0) continue;
    const last = (await first("errored", FIRST_FAILURES))[FIRST_FAILURES - 1];
    if (last)
      reasons.set(id, `An evaluator's first ${FIRST_FAILURES} gradings all failed. ${last.comment ?? ""}`);
  }
  return reasons;
}

/** A selection has no page on which to resume it, so each of its traces says what went wrong. */
async function failWaiting(db: Database, monitor: PlannedMonitor, reason: string): Promise<void> {
  const stillPaused = sql`EXISTS (SELECT FROM "Monitor" WHERE id = ${monitor.id}::uuid AND "pausedReason" IS NOT NULL)`;
  const fail = sql`UPDATE "Score" SET status = 'errored', comment = ${reason}`;
  await changeAllScores(db, monitor, fail, sql`status = 'pending' AND ${stillPaused}`);
}

async function canGradeNow(db: Db, monitor: PlannedMonitor): Promise<boolean> {
  if (isPaused(monitor)) return false;
  const waiting = await seriesWithPendingScores(db, monitor.allSeries);
  if (waiting.length === 0) return false;

  const isFree = monitor.allSeries.some(({ id, version }) => waiting.includes(id) && !version.connectionId);
  return isFree || !capBlocks(await reachedCap(db, monitor.teamId), "grading");
}

/** Queues the monitors whose work has no job: after a restart, or once a cap is raised or a new month resets it. */
export async function requeueMonitors(): Promise<void> {
  const { db, queue } = runtime();
  const hasScore = (status: string) => sql`EXISTS (
    SELECT FROM "Score" WHERE "seriesId" = w."seriesId" AND status = ${status}::"ScoreStatus" OFFSET 0)`;
  const rows = await query<{ id: string; isInFlight: boolean }>(
    db,
    sql`
    SELECT m.id, bool_or(${hasScore("executing")}) AS "isInFlight"
    FROM "Monitor" m JOIN "MonitorSeries" w ON w."monitorId" = m.id
    WHERE ${hasScore("executing")} OR (m."watchingSince" IS NOT NULL AND m."pausedReason" IS NULL AND ${hasScore("pending")})
    GROUP BY m.id`,
  );
  for (const { id, isInFlight } of rows) {
    const [monitor] = await loadMonitors(db, { id });
    if (!isInFlight && !(monitor && (await canGradeNow(db, monitor)))) continue;
    await queue.send("monitor", id);
    queue.wake("monitor");
  }
}

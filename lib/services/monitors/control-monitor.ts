import sql, { type Sql } from "sql-template-tag";
import { z } from "zod";
import { conflict } from "@/lib/core/errors";
import { id } from "@/lib/core/values/schemas";
import { plural, quote } from "@/lib/core/values/text";
import { RETRIED_GRADINGS } from "@/lib/engine/recovery";
import type { Database } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { chunksOf } from "../chunks";
import { useCase } from "../use-case";
import { findMonitor, lockMonitor, type PlannedMonitor } from "./find-monitor";
import { changeScores, inSeries } from "./gradings";
import { databaseNow } from "./save-monitor";

export const RETRYABLE = sql`status = ${RETRIED_GRADINGS.status}::"ScoreStatus" AND tries < ${RETRIED_GRADINGS.maxTries}`;

export const REQUEUE = sql`UPDATE "Score" SET status = 'pending', "runKey" = NULL, comment = NULL`;

export function refuseArchived({ archivedAt }: PlannedMonitor): void {
  if (archivedAt) throw conflict("This monitor is archived. Restore it first.");
}

/** While it is paused, a monitor takes no new traces, and those that it has taken wait. */
export const pauseMonitor = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ monitorId: id, paused: z.boolean() }),
  async run({ monitorId, paused }, context) {
    const { db, teamId, userId } = context;
    await findMonitor(db, teamId, monitorId);

    await db.$transaction(async (tx) => {
      const monitor = await lockMonitor(tx, monitorId);
      if (!paused) refuseArchived(monitor);
      const data = paused
        ? { watchingSince: null }
        : { watchingSince: monitor.watchingSince ?? (await databaseNow(tx)), starterId: userId };
      await tx.monitor.update({
        where: { id: monitorId },
        data: { ...data, pausedReason: null, runKey: null },
      });
      await audit(tx, context, "work", `${paused ? "Paused" : "Resumed"} the monitor ${quote(monitor.name)}`);
      if (!paused) await runtime().queue.send("monitor", monitorId, tx);
    });
    runtime().queue.wake("monitor");
  },
});

/** Archiving also pauses it, so that restoring it spends nothing. */
export const archiveMonitor = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ id, archived: z.boolean() }),
  async run({ id, archived }, context) {
    const { name } = await findMonitor(context.db, context.teamId, id);
    const data = archived
      ? { archivedAt: new Date(), watchingSince: null, pausedReason: null }
      : { archivedAt: null };
    await context.db.$transaction(async (tx) => {
      await tx.monitor.update({ where: { id }, data });
      await audit(tx, context, "work", `${archived ? "Archived" : "Restored"} the monitor ${quote(name)}`);
    });
  },
});

/** Applies the change to the monitor's scores, a chunk to a transaction. Gives how many it changed. */
export async function changeAllScores(
  db: Database,
  monitor: PlannedMonitor,
  change: Sql,
  where: Sql,
): Promise<number> {
  for (let total = 0; ;) {
    const { length } = await db.$transaction(async (tx) => {
      const locked = await lockMonitor(tx, monitor.id);
      return changeScores(tx, locked, change, sql`${inSeries(locked.series)} AND ${where}`);
    });
    if (length === 0) return total;
    total += length;
  }
}

/** Pays again for the gradings that ended in an error, but for those that have had their five tries. */
export const retryGradings = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ monitorId: id }),
  async run({ monitorId }, context) {
    const { db, teamId } = context;
    const monitor = await findMonitor(db, teamId, monitorId);
    refuseArchived(monitor);

    // They are listed first, so that one which fails again meanwhile is not taken up twice.
    const failed = await db.score.findMany({
      where: { seriesId: { in: monitor.series.map(({ id }) => id) }, status: RETRIED_GRADINGS.status },
      select: { id: true },
    });
    let retried = 0;
    for (const chunk of chunksOf(failed.map(({ id }) => id))) {
      const traceIds = await db.$transaction(async (tx) =>
        changeScores(
          tx,
          await lockMonitor(tx, monitorId),
          REQUEUE,
          sql`id = ANY(${chunk}::uuid[]) AND ${RETRYABLE}`,
        ),
      );
      retried += traceIds.length;
    }
    await runtime().queue.send("monitor", monitorId);
    runtime().queue.wake("monitor");
    return { retried };
  },
});

/** Gives up on the traces that wait to be graded, and on a look back. Another look back would take them again. */
export const discardWaiting = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ monitorId: id }),
  async run({ monitorId }, context) {
    const { db, teamId } = context;
    const monitor = await findMonitor(db, teamId, monitorId);
    await db.$transaction(async (tx) => {
      await lockMonitor(tx, monitorId);
      await tx.monitorHour.updateMany({
        where: { monitorId, lookBackAt: { not: null } },
        data: { lookBackAt: null },
      });
    });

    const discarded = await changeAllScores(db, monitor, sql`DELETE FROM "Score"`, sql`status = 'pending'`);
    await audit(
      db,
      context,
      "work",
      `Discarded ${plural(discarded, "waiting grading")} of the monitor ${quote(monitor.name)}`,
    );
    return { discarded };
  },
});

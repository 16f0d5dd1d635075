import sql from "sql-template-tag";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import type { Database, Db, EvaluatorVersion, Monitor } from "@/lib/platform/database/client";
import { earlierRulesOf } from "../scores/outdated-passes";
import { appendSeries, lockSeries } from "../scores/series";
import { lockMonitor, type PlannedMonitor } from "./find-monitor";
import { addGradings, changeScores, inSeries, seriesWithPendingScores } from "./gradings";

export interface WantedSeries {
  version: EvaluatorVersion;
  floor: number | null;
}

/**
 * Gives the monitor a series for each version, and retires its others. It takes up a version's earlier series again,
 * unless the grading rules have changed since. The caller has locked the team and then the monitor.
 */
export async function setSeries(
  tx: Db,
  { id: monitorId, teamId, allSeries }: Pick<PlannedMonitor, "id" | "teamId" | "allSeries">,
  wanted: WantedSeries[],
): Promise<void> {
  const kept: string[] = [];
  for (const { version, floor } of wanted) {
    const own = allSeries.find(
      ({ pass }) => pass.evaluatorVersionId === version.id && earlierRulesOf(pass) === undefined,
    );
    if (own && (own.retiredAt || own.floor !== floor)) {
      const data = { floor, retiredAt: null, isBelow: false, stateSince: own.retiredAt };
      await tx.monitorSeries.update({ where: { seriesId: own.id }, data });
    }
    const series =
      own ??
      (await appendSeries(tx, {
        teamId,
        experimentId: null,
        definitionId: version.definitionId,
        source: "judge",
        pass: { create: { teamId, evaluatorVersionId: version.id, rules: CURRENT_RULES } },
        monitored: { create: { teamId, monitorId, floor } },
      }));
    kept.push(series.id);
  }
  await tx.monitorSeries.updateMany({
    where: { monitorId, seriesId: { notIn: kept }, retiredAt: null },
    data: { retiredAt: new Date(), isBelow: false },
  });
}

/** Scores compare only within one edition of the grading rules, so after an upgrade a series gives way to a new one. */
export async function renewOutdatedSeries(
  db: Database,
  { id, teamId, series }: PlannedMonitor,
): Promise<void> {
  if (series.every(({ pass }) => earlierRulesOf(pass) === undefined)) return;
  await db.$transaction(async (tx) => {
    await lockSeries(tx, { teamId, experimentId: null });
    const monitor = await lockMonitor(tx, id);
    await setSeries(tx, monitor, monitor.series);
  });
}

/** What waits in a retired series goes to its evaluator's new version or, if there is none, is dropped. */
export async function handOverWaiting(db: Database, { id }: Monitor): Promise<void> {
  const handOverSome = async (tx: Db) => {
    const monitor = await lockMonitor(tx, id);
    const retired = monitor.allSeries.filter(({ retiredAt }) => retiredAt);
    const [oldId] = await seriesWithPendingScores(tx, retired);
    const old = retired.find((series) => series.id === oldId);
    if (!old) return false;

    const traceIds = await changeScores(
      tx,
      monitor,
      sql`DELETE FROM "Score"`,
      sql`${inSeries([old])} AND status = 'pending'`,
    );
    const series = monitor.series.filter(({ version }) => version.evaluatorId === old.version.evaluatorId);
    await addGradings(tx, { ...monitor, series }, traceIds);
    return true;
  };
  while (await db.$transaction(handOverSome));
}

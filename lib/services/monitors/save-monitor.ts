import { isDeepStrictEqual } from "node:util";
import { monitorSettings, type MonitorSettings } from "@/lib/core/monitor/schema";
import { basedOn, id, requestKey } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { idempotent } from "../request-key";
import { lockSeries } from "../scores/series";
import { useCase } from "../use-case";
import { findMonitor, lockMonitor, monitorVersion, settingsOf } from "./find-monitor";
import { handOverWaiting, setSeries } from "./monitor-series";
import { planMonitor } from "./plan-monitor";

/** Traces are stamped by the database's clock, which may differ from this process's. */
export async function databaseNow(db: Db): Promise<Date> {
  const [{ now }] = await db.$queryRaw<[{ now: Date }]>`SELECT now()`;
  return now;
}

/** The monitor takes the traces that arrive from now on. */
export const createMonitor = useCase({
  permission: ["evaluation.manage", "evaluation.execute"],
  input: monitorSettings.extend({ requestKey }),
  run: idempotent("monitor", async (settings, context, storeReply) => {
    const { db, teamId, userId } = context;
    const { name, filter = {}, sampleRate = 1 } = settings;
    const { wanted } = await planMonitor(db, teamId, settings);

    return db.$transaction(async (tx) => {
      await lockSeries(tx, { teamId, experimentId: null });
      const monitor = await tx.monitor.create({
        data: {
          teamId,
          name,
          sampleRate,
          starterId: userId,
          filter: JSON.stringify(filter),
          watchingSince: await databaseNow(tx),
        },
      });
      await setSeries(tx, { ...monitor, allSeries: [] }, wanted);
      await audit(tx, context, "work", `Added the monitor ${quote(name)}`);
      return storeReply(tx, { id: monitor.id });
    });
  }),
});

function withChanges(before: ReturnType<typeof settingsOf>, changes: Partial<MonitorSettings>) {
  const evaluatorIds = changes.evaluatorIds ?? before.evaluatorIds;
  const stillUsed = (byId: Record<string, number>) =>
    Object.fromEntries(Object.entries(byId).filter(([id]) => evaluatorIds.includes(id)));
  return {
    evaluatorIds,
    name: changes.name ?? before.name,
    filter: changes.filter ?? before.filter,
    sampleRate: changes.sampleRate ?? before.sampleRate,
    evaluatorVersions: { ...stillUsed(before.evaluatorVersions), ...changes.evaluatorVersions },
    floors: changes.floors ?? stillUsed(before.floors),
  };
}

/** What is left out stays as it is. A change holds for the traces to come, and no stored score changes. */
export const changeMonitor = useCase({
  permission: ["evaluation.manage", "evaluation.execute"],
  input: monitorSettings.partial().extend({ monitorId: id, basedOn }),
  async run({ monitorId, basedOn, ...changes }, context) {
    const { db, teamId, userId } = context;
    const read = await findMonitor(db, teamId, monitorId);
    const before = settingsOf(read);
    const settings = withChanges(before, changes);
    const { name, filter, sampleRate } = settings;
    const { wanted } = await planMonitor(db, teamId, settings);

    await db.$transaction(async (tx) => {
      await lockSeries(tx, { teamId, experimentId: null });
      const monitor = await lockMonitor(tx, monitorId);
      refuseIfChanged(basedOn ?? monitorVersion(read), monitorVersion(monitor));
      await setSeries(tx, monitor, wanted);
      await tx.monitor.update({
        where: { id: monitorId },
        data: {
          name,
          sampleRate,
          filter: JSON.stringify(filter),
          starterId: userId,
          runKey: null,
          hasNewScores: true,
        },
      });

      const isOtherTraffic = !isDeepStrictEqual(filter, before.filter);
      if (isOtherTraffic)
        await tx.monitorSeries.updateMany({
          where: { monitorId },
          data: { isBelow: false, stateSince: new Date() },
        });
      // A look back that is under way was priced by the old settings.
      const isNewVersion = wanted.some(
        ({ version }) => !monitor.series.some((old) => old.version.id === version.id),
      );
      if (isOtherTraffic || isNewVersion || sampleRate !== before.sampleRate)
        await tx.monitorHour.updateMany({
          where: { monitorId, lookBackAt: { not: null } },
          data: { lookBackAt: null },
        });

      await audit(tx, context, "work", `Changed the monitor ${quote(name)}`);
      await runtime().queue.send("monitor", monitorId, tx);
    });
    await handOverWaiting(db, read);
    runtime().queue.wake("monitor");
  },
});

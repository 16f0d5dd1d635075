import { z } from "zod";
import { startOf } from "@/lib/core/monitor/schema";
import { scoreFigures } from "@/lib/core/monitor/tally";
import { listQuery } from "@/lib/core/values/schemas";
import { listFilter, newestPage } from "../lists";
import { reachedCap } from "../spend/caps";
import { useCase } from "../use-case";
import { describeMonitor, readTallies } from "./describe-monitor";
import { loadMonitors, plannedMonitor, SHOWN, WITH_SERIES } from "./find-monitor";

/** Each row has its scores' pass rates over the last 24 hours. */
export const listMonitors = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = { ...listFilter(teamId, query), ...SHOWN };
    const monitors = await db.monitor.findMany({ where, include: WITH_SERIES, ...newestPage(query) });
    const cap = await reachedCap(db, teamId);

    const rows = [];
    for (const monitor of monitors.map(plannedMonitor)) {
      const tallies = await readTallies(db, monitor.id, startOf("24h"));
      const scores = monitor.series.map(({ id, version, isBelow }) => ({
        seriesId: id,
        name: version.evaluator.name,
        isBelow,
        ...scoreFigures(tallies, id),
      }));
      rows.push({ ...(await describeMonitor(db, monitor, cap)), scores });
    }
    return { rows, total: await db.monitor.count({ where }) };
  },
});

/** The monitors that are below a floor or paused, for Home. */
export const listMonitorNotices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const monitors = await loadMonitors(db, {
      teamId,
      archivedAt: null,
      ...SHOWN,
      OR: [{ watchingSince: null }, { pausedReason: { not: null } }, { series: { some: { isBelow: true } } }],
    });
    return monitors.map(({ id, name, watchingSince, pausedReason, series }) => ({
      id,
      name,
      pausedReason,
      isPausedByHand: !watchingSince,
      below: series.filter(({ isBelow }) => isBelow).map(({ version }) => version.evaluator.name),
    }));
  },
});

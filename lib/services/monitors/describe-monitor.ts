import type { MonitorStatus } from "@/lib/core/monitor/status";
import type { Tally } from "@/lib/core/monitor/tally";
import { describeFilter } from "@/lib/core/production/describe-filter";
import { capBlocks, type Cap } from "@/lib/core/spend/spend";
import type { Db } from "@/lib/platform/database/client";
import { traceSeries } from "../traces/trace-series";
import { filterOf, isPaused, settingsOf, type PlannedMonitor } from "./find-monitor";

function statusOf(monitor: PlannedMonitor, cap: Cap | null): MonitorStatus {
  if (monitor.archivedAt) return "archived";
  if (isPaused(monitor)) return "paused";
  if (monitor.series.some(({ isBelow }) => isBelow)) return "below_floor";
  return capBlocks(cap, "grading") && monitor.series.some(({ version }) => version.connectionId)
    ? "capped"
    : "active";
}

/** What a list, a page and the API all say of a monitor. `cap` is the one that its team has reached. */
export async function describeMonitor(db: Db, monitor: PlannedMonitor, cap: Cap | null) {
  const { id, teamId, sample, pausedReason, createdAt } = monitor;
  const filter = filterOf(monitor);
  const named = filter.score ? await traceSeries(db, teamId) : [];
  return {
    id,
    sample,
    pausedReason,
    createdAt,
    ...settingsOf(monitor),
    archived: monitor.archivedAt !== null,
    paused: isPaused(monitor),
    status: statusOf(monitor, cap),
    filterInWords: describeFilter(filter, Object.fromEntries(named.map(({ id, label }) => [id, label]))),
  };
}

/** The monitor's tallies from this time on, each with the start of its hour. */
export async function readTallies(
  db: Db,
  monitorId: string,
  from: number,
): Promise<(Tally & { start: number })[]> {
  const hours = await db.monitorHour.findMany({
    where: { monitorId, start: { gte: new Date(from) } },
    select: { start: true, tallies: true },
    orderBy: { start: "asc" },
  });
  return hours.flatMap(({ start, tallies }) =>
    (JSON.parse(tallies) as Tally[]).map((tally) => ({ ...tally, start: start.getTime() })),
  );
}

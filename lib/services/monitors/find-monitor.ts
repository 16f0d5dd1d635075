import sql, { type Sql } from "sql-template-tag";
import type { TraceFilter } from "@/lib/core/production/filter";
import type { Db, Monitor, Prisma } from "@/lib/platform/database/client";
import { editVersion } from "../edit-version";
import { lockRow } from "../lock-row";
import { found } from "../use-case";

export const WITH_SERIES = {
  series: {
    include: {
      series: {
        include: {
          pass: { include: { evaluatorVersion: { include: { evaluator: true, definition: true } } } },
        },
      },
    },
    orderBy: { seriesId: "asc" },
  },
} as const;

/** Leaves out the monitors that only grade selections. */
export const SHOWN = { filter: { not: null } };

export type PlannedMonitor = ReturnType<typeof plannedMonitor>;

export type WatchedSeries = PlannedMonitor["series"][number];

/** `series` are those that it writes now, and `allSeries` also has the retired ones. */
export function plannedMonitor(row: Prisma.MonitorGetPayload<{ include: typeof WITH_SERIES }>) {
  const allSeries = row.series.map(({ series, ...state }) => {
    const pass = found(series.pass, "pass");
    return { ...series, ...state, pass, version: pass.evaluatorVersion };
  });
  return { ...row, allSeries, series: allSeries.filter(({ retiredAt }) => !retiredAt) };
}

export async function loadMonitors(db: Db, where: Prisma.MonitorWhereInput): Promise<PlannedMonitor[]> {
  const rows = await db.monitor.findMany({ where, include: WITH_SERIES, orderBy: { id: "asc" } });
  return rows.map(plannedMonitor);
}

export async function findMonitor(db: Db, teamId: string, id: string): Promise<PlannedMonitor> {
  return found((await loadMonitors(db, { id, teamId, ...SHOWN }))[0], "monitor");
}

/** Whatever adds, claims, stores or removes a monitor's scores holds this lock. Take it before any score's or hour's. */
export async function lockMonitor(tx: Db, id: string): Promise<PlannedMonitor> {
  await lockRow(tx, "Monitor", id);
  return found((await loadMonitors(tx, { id }))[0], "monitor");
}

export const filterOf = ({ filter }: Monitor) => JSON.parse(filter ?? "{}") as TraceFilter;

export const isPaused = ({ watchingSince, pausedReason }: Monitor) => !watchingSince || pausedReason !== null;

/** Whether the trace `t` is in the monitor's sample. A hash decides, so a trace gets the same answer every time. */
export function sampledSql({ id, sampleRate }: Pick<Monitor, "id" | "sampleRate">): Sql {
  const seed = parseInt(id.slice(-7), 16);
  return sql`(uuid_hash_extended(t.id, ${seed}::int) & 4294967295) < ${sampleRate * 2 ** 32}::float8`;
}

/** The monitor as its form and the API give it. */
export function settingsOf(monitor: PlannedMonitor) {
  const { name, sampleRate, series } = monitor;
  return {
    name,
    sampleRate,
    filter: filterOf(monitor),
    evaluatorIds: series.map(({ version }) => version.evaluatorId),
    evaluatorVersions: Object.fromEntries(
      series.map(({ version }) => [version.evaluatorId, version.version]),
    ),
    floors: Object.fromEntries(
      series.flatMap(({ version, floor }) => (floor === null ? [] : [[version.evaluatorId, floor] as const])),
    ),
  };
}

export const monitorVersion = (monitor: PlannedMonitor) => editVersion(settingsOf(monitor));

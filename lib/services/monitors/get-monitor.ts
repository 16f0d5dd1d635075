import sql, { type Sql } from "sql-template-tag";
import { z } from "zod";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { period, PERIODS, startOf } from "@/lib/core/monitor/schema";
import { scoreFigures, trafficFigures, type Tally } from "@/lib/core/monitor/tally";
import { groupBy } from "@/lib/core/values/group-by";
import { id } from "@/lib/core/values/schemas";
import { HOUR_MS } from "@/lib/core/values/time";
import type { Db } from "@/lib/platform/database/client";
import { checksOf } from "../evaluators/agreement/judge-checks";
import { plainDefinition } from "../evaluators/definitions";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { evaluatorConfigOf } from "../evaluators/versions";
import { query } from "../query";
import { reachedCap } from "../spend/caps";
import { useCase } from "../use-case";
import { RETRYABLE } from "./control-monitor";
import { correctedRate } from "./corrected-rate";
import { describeMonitor, readTallies } from "./describe-monitor";
import { findMonitor, monitorVersion, type PlannedMonitor } from "./find-monitor";
import { inSeries } from "./gradings";

/** A monitor's page shows the versions of the app that were last in use. */
const MOST_VERSIONS = 20;

/** The backlog is counted only so far. */
const MOST_COUNTED = 10_000;

/** The monitor's settings, for its form. */
export const getMonitor = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ monitorId: id }),
  async run({ monitorId }, { db, teamId }) {
    const monitor = await findMonitor(db, teamId, monitorId);
    return {
      ...(await describeMonitor(db, monitor, await reachedCap(db, teamId))),
      editVersion: monitorVersion(monitor),
    };
  },
});

async function backlogOf(db: Db, { id: monitorId, series }: PlannedMonitor) {
  const count = async (where: Sql) => {
    const [row] = await query<{ count: number }>(
      db,
      sql`SELECT count(*)::int FROM (SELECT FROM "Score" WHERE ${inSeries(series)} AND ${where} LIMIT ${MOST_COUNTED}) counted`,
    );
    return row?.count ?? 0;
  };
  return {
    mostCounted: MOST_COUNTED,
    waiting: await count(sql`status = 'pending'`),
    retryable: await count(RETRYABLE),
    hoursToLookBack: await db.monitorHour.count({ where: { monitorId, lookBackAt: { not: null } } }),
  };
}

async function latestError(db: Db, seriesId: string): Promise<string | null> {
  const where = { seriesId, status: "errored" } as const;
  return (
    (await db.score.findFirst({ where, orderBy: { id: "desc" }, select: { comment: true } }))?.comment ?? null
  );
}

/** A monitor's figures over a period: in all, step by step, and by version of the app. */
export const getMonitorReport = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ monitorId: id, last: period.default("7d") }),
  async run({ monitorId, last }, context) {
    const { db, teamId } = context;
    const monitor = await findMonitor(db, teamId, monitorId);
    const cap = await reachedCap(db, teamId);
    const from = startOf(last);
    const tallies = await readTallies(db, monitorId, from);

    const shown = [
      ...monitor.series,
      ...monitor.allSeries.filter(
        ({ id, retiredAt }) => retiredAt && tallies.some(({ scores }) => scores[id]),
      ),
    ];
    const figuresOf = (some: Tally[]) => ({
      traffic: trafficFigures(some),
      scores: Object.fromEntries(shown.map(({ id }) => [id, scoreFigures(some, id)])),
    });

    const stepMs = PERIODS[last].stepHours * HOUR_MS;
    const stepOf = (ms: number) => Math.floor(ms / stepMs);
    const byStep = groupBy(tallies, ({ start }) => String(stepOf(start)));
    const steps = Array.from({ length: stepOf(Date.now()) - stepOf(from) + 1 }, (_, index) => {
      const step = stepOf(from) + index;
      return {
        from: Math.max(from, step * stepMs),
        to: (step + 1) * stepMs,
        ...figuresOf(byStep.get(String(step)) ?? []),
      };
    });

    const byVersion = [...groupBy(tallies, ({ version }) => JSON.stringify(version)).values()].toReversed();
    const lastUse = (some: typeof tallies) => some.at(-1)?.start ?? 0;
    const versions = byVersion
      .sort((a, b) => lastUse(b) - lastUse(a))
      .slice(0, MOST_VERSIONS)
      .map((some) => ({ version: some[0]?.version ?? null, ...figuresOf(some) }));

    const checks = await checksOf(
      db,
      shown.map(({ version }) => version),
    );
    const { traffic, scores: totals } = figuresOf(tallies);
    const scores = [];
    for (const series of shown) {
      const { id, pass, version, floor, isBelow, stateSince, retiredAt } = series;
      const figures = totals[id] ?? scoreFigures([], id);
      scores.push({
        seriesId: id,
        passId: pass.id,
        floor,
        isRetired: retiredAt !== null,
        ...figures,
        name: version.evaluator.name,
        evaluatorId: version.evaluatorId,
        evaluatorVersion: version.version,
        latestVersion: (await findVersionByNumber(db, teamId, version.evaluatorId)).version,
        definition: plainDefinition(version.definition),
        belowSince: isBelow ? stateSince : null,
        isJudge: !!traitsOf(evaluatorConfigOf(version)).criteria,
        judgeCheck: checks.get(version.id),
        corrected: await correctedRate(context, series, tallies, from),
        latestError: figures.errored > 0 ? await latestError(db, id) : null,
      });
    }

    return {
      ...(await describeMonitor(db, monitor, cap)),
      last,
      from,
      traffic,
      scores,
      steps,
      versions,
      versionCount: byVersion.length,
      cap: monitor.series.some(({ version }) => version.connectionId) ? cap : null,
      backlog: await backlogOf(db, monitor),
    };
  },
});

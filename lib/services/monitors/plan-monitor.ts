import sql from "sql-template-tag";
import { AppError, invalid, prefixErrorField } from "@/lib/core/errors";
import { monitorSettings, type MonitorSettings } from "@/lib/core/monitor/schema";
import { DAY_MS } from "@/lib/core/values/time";
import type { Database } from "@/lib/platform/database/client";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { latestTraces, planTraceGraders, summarizeTraceGrading } from "../grading/plan-trace-grading";
import { query } from "../query";
import { checkFilter } from "../traces/check-filter";
import { filterSql } from "../traces/filter-sql";
import { useCase } from "../use-case";

/** Finds the versions that these settings mean, and refuses what could not run. */
export async function planMonitor(db: Database, teamId: string, settings: Omit<MonitorSettings, "name">) {
  const { evaluatorIds, filter = {}, evaluatorVersions = {}, floors = {} } = settings;
  for (const [field, byId] of Object.entries({ evaluatorVersions, floors })) {
    const stray = Object.keys(byId).find((id) => !evaluatorIds.includes(id));
    if (stray !== undefined)
      throw invalid("This is not one of the monitor's evaluators.", `${field}.${stray}`);
  }
  await checkFilter(db, teamId, filter).catch(prefixErrorField("filter"));

  const versions = [];
  for (const id of evaluatorIds) {
    const version = await findVersionByNumber(db, teamId, id, evaluatorVersions[id]).catch((error: unknown) =>
      Promise.reject(
        error instanceof AppError ? new AppError(error.code, error.message, "evaluatorIds") : error,
      ),
    );
    versions.push(version);
  }
  const tried = await latestTraces(db, await filterSql(db, teamId, { ...filter, last: "30d" }));
  return {
    graders: await planTraceGraders(db, versions, tried, "evaluatorIds"),
    wanted: versions.map((version) => ({ version, floor: floors[version.evaluatorId] ?? null })),
  };
}

/** How many traces a day such a monitor would take, by the last week's traffic, and what it would cost in a month. */
export const checkMonitor = useCase({
  permission: "evaluation.execute",
  input: monitorSettings
    .omit({ name: true })
    .extend({ evaluatorIds: monitorSettings.shape.evaluatorIds.optional() }),
  async run({ evaluatorIds = [], ...settings }, { db, teamId }) {
    const { graders } = await planMonitor(db, teamId, { ...settings, evaluatorIds });
    const lastWeek = async (filter = {}) =>
      sql`"ProductionTrace" t WHERE ${await filterSql(db, teamId, { ...filter, last: "7d" })} AND t."importId" IS NULL`;
    // An app that was connected today has no week behind it.
    const { service, environment } = settings.filter ?? {};
    const [traffic] = await query<{ matching: number; firstAt: Date | null }>(
      db,
      sql`SELECT (SELECT count(*)::int FROM ${await lastWeek(settings.filter)}) AS matching,
        (SELECT "startedAt" FROM ${await lastWeek({ service, environment })} ORDER BY "startedAt" LIMIT 1) AS "firstAt"`,
    );

    const days = Math.max(1, (Date.now() - (traffic?.firstAt?.getTime() ?? Date.now())) / DAY_MS);
    const matchingPerDay = (traffic?.matching ?? 0) / days;
    const gradedPerMonth = Math.round(30 * matchingPerDay * (settings.sampleRate ?? 1));
    const parts = graders.map(({ costOf, note }) => ({ cost: costOf(gradedPerMonth), note }));
    return {
      matchingPerDay,
      month: await summarizeTraceGrading(
        db,
        teamId,
        gradedPerMonth,
        parts,
        "traces wait until an admin raises it",
      ),
    };
  },
});

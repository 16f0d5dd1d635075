// Grades selected traces with one evaluator version. The work is done by a monitor that watches nothing.
import sql from "sql-template-tag";
import type { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import { traceGradingPlan } from "@/lib/core/monitor/schema";
import { requestKey } from "@/lib/core/values/schemas";
import { formatCount, plural, quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { chunksOf } from "../chunks";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { planTraceGraders, summarizeTraceGrading } from "../grading/plan-trace-grading";
import type { NamedVersion } from "../launching/plan-grader";
import { query } from "../query";
import { idempotent } from "../request-key";
import { lockSeries } from "../scores/series";
import { pickTraces } from "../traces/pick-traces";
import { found, useCase, type Context } from "../use-case";
import { REQUEUE, RETRYABLE } from "./control-monitor";
import { lockMonitor } from "./find-monitor";
import { addGradings, changeScores, inSeries } from "./gradings";
import { setSeries } from "./monitor-series";

/** They are queued while the caller waits. A monitor's look back has no limit. */
const MOST_TRACES = 20_000;

/** The score waits for a monitor that may never go on. */
const IS_HELD_UP = sql`status = 'pending' AND "seriesId" IN (
  SELECT w."seriesId" FROM "MonitorSeries" w JOIN "Monitor" m ON m.id = w."monitorId"
  WHERE m."watchingSince" IS NULL OR m."pausedReason" IS NOT NULL)`;

/** The traces that this version has not graded and is not about to, in any series. */
async function withoutGraded(db: Db, evaluatorVersionId: string, traceIds: string[]): Promise<string[]> {
  const passes = await db.gradingPass.findMany({
    where: { evaluatorVersionId, rules: CURRENT_RULES, series: { experimentId: null } },
    select: { seriesId: true },
  });
  const left: string[] = [];
  for (const chunk of chunksOf(traceIds)) {
    const rows = await query<{ id: string }>(
      db,
      sql`
      SELECT t.id FROM unnest(${chunk}::uuid[]) t (id) WHERE NOT EXISTS (
        SELECT FROM (SELECT * FROM "Score" WHERE "traceId" = t.id OFFSET 0) s
        WHERE ${inSeries(passes.map(({ seriesId }) => ({ id: seriesId })))} AND NOT (${RETRYABLE}) AND NOT (${IS_HELD_UP}))`,
    );
    left.push(...rows.map(({ id }) => id));
  }
  return left;
}

async function planSelection(
  { db, teamId, userId }: Context,
  { selection, evaluatorVersionId }: z.output<typeof traceGradingPlan>,
) {
  const version = await findEvaluatorVersion(db, teamId, evaluatorVersionId);
  const selected = await pickTraces(db, teamId, selection, userId);
  if (selected.length === 0) throw invalid("No trace is selected.", "selection");
  if (selected.length > MOST_TRACES)
    throw invalid(
      `Select at most ${formatCount(MOST_TRACES)} traces, or have a monitor look back.`,
      "selection",
    );

  const [planned] = await planTraceGraders(db, [version], selected, "evaluatorVersionId");
  const traceIds = await withoutGraded(db, version.id, selected);
  return {
    ...found(planned, "evaluator"),
    version,
    traceIds,
    alreadyGraded: selected.length - traceIds.length,
  };
}

/** How many of the selected traces would be graded, and what that would cost. It refuses what could not run. */
export const checkTraceGrading = useCase({
  permission: "evaluation.execute",
  input: traceGradingPlan,
  async run(plan, context) {
    const { traceIds, alreadyGraded, costOf, note } = await planSelection(context, plan);
    const parts = [{ cost: costOf(traceIds.length), note }];
    const summary = await summarizeTraceGrading(context.db, context.teamId, traceIds.length, parts);
    if (alreadyGraded > 0)
      summary.notes.push(
        `This version has graded ${plural(alreadyGraded, "trace")} of these already, and will not again.`,
      );
    return summary;
  },
});

/** The team has one such monitor for each version, so that all its selections share a series. */
async function selectionMonitor(tx: Db, { teamId, userId }: Context, version: NamedVersion) {
  await lockSeries(tx, { teamId, experimentId: null });
  const ofVersion = { some: { series: { pass: { evaluatorVersionId: version.id } } } };
  const start = { starterId: userId, watchingSince: new Date(), pausedReason: null };
  const { id } =
    (await tx.monitor.findFirst({ where: { teamId, filter: null, series: ofVersion } })) ??
    (await tx.monitor.create({ data: { teamId, name: "Selected traces", sampleRate: 1, ...start } }));

  await setSeries(tx, await lockMonitor(tx, id), [{ version, floor: null }]);
  await tx.monitor.update({ where: { id }, data: start });
  return lockMonitor(tx, id);
}

/** Queues the gradings and returns. It tries again those that ended in an error. `seriesId` is where the scores go. */
export const gradeTraces = useCase({
  permission: "evaluation.execute",
  input: traceGradingPlan.extend({ requestKey }),
  run: idempotent("trace grading", async (plan, context, storeReply) => {
    const { db } = context;
    const { queue } = runtime();
    const { version, traceIds, alreadyGraded } = await planSelection(context, plan);

    // The reply is stored first, so that not even a crash lets the same press draw and pay for another sample.
    const { monitorId, reply } = await db.$transaction(async (tx) => {
      const { id, series } = await selectionMonitor(tx, context, version);
      const summary = `Graded ${plural(traceIds.length, "trace")} with version ${version.version} of ${quote(version.evaluator.name)}`;
      await audit(tx, context, "work", summary);
      const seriesId = found(series[0], "series").id;
      return {
        monitorId: id,
        reply: await storeReply(tx, { seriesId, queued: traceIds.length, alreadyGraded }),
      };
    });

    for (const chunk of chunksOf(traceIds, 500)) {
      await db.$transaction(async (tx) => {
        const monitor = await lockMonitor(tx, monitorId);
        const failed = sql`${inSeries(monitor.series)} AND "traceId" = ANY(${chunk}::uuid[]) AND ${RETRYABLE}`;
        await changeScores(tx, monitor, REQUEUE, failed);
        await addGradings(tx, monitor, chunk);
        await queue.send("monitor", monitorId, tx);
      });
      queue.wake("monitor");
    }
    return reply;
  }),
});

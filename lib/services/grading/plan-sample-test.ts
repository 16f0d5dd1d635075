import sql from "sql-template-tag";
import type { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { sampleTestPlan } from "@/lib/core/evaluator/grading";
import type { Target } from "@/lib/core/score/target";
import { DAY_MS } from "@/lib/core/values/time";
import type { Db, EvaluatorVersion } from "@/lib/platform/database/client";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { NEWEST_FIRST } from "../lists";
import { query } from "../query";
import { gradingTargetsOf } from "../results/grading-targets";
import { checkCaps } from "../spend/caps";
import { filterSql } from "../traces/filter-sql";
import { found, useCase, type Context } from "../use-case";
import { planGrading } from "./plan-grading";
import { latestTraces, planTraceGraders, summarizeTraceGrading } from "./plan-trace-grading";

/** For this long, an evaluator's tests on traces take the same ones, so that two versions can be read side by side. */
const SAME_TRACES_MS = DAY_MS;

/** The traces of its recent tests, then those that it has lately graded, then the team's latest. */
async function tracesToTestOn(
  db: Db,
  { teamId, evaluatorId }: EvaluatorVersion,
  size: number,
): Promise<string[]> {
  const ofEvaluator = { evaluatorVersion: { evaluatorId } };
  const tested = await db.sampleResult.findMany({
    where: {
      test: { ...ofEvaluator, isOfLabels: false, createdAt: { gt: new Date(Date.now() - SAME_TRACES_MS) } },
      trace: { erasedAt: null },
    },
    orderBy: [{ testId: "asc" }, { position: "asc" }],
    select: { traceId: true },
  });
  const series = await db.series.findFirst({
    where: { experimentId: null, pass: ofEvaluator },
    orderBy: NEWEST_FIRST,
  });
  const graded = await query<{ traceId: string }>(
    db,
    sql`
    SELECT "traceId" FROM "Score" s WHERE "seriesId" = ${series?.id ?? null}::uuid AND status = 'graded'
      AND (SELECT "erasedAt" FROM "ProductionTrace" WHERE id = s."traceId") IS NULL
    ORDER BY id DESC LIMIT ${size}`,
  );
  const known = [...tested, ...graded].flatMap(({ traceId }) => traceId ?? []);
  return [...new Set([...known, ...(await latestTraces(db, await filterSql(db, teamId, {})))])].slice(
    0,
    size,
  );
}

async function planOnTraces({ db, teamId }: Context, evaluatorVersionId: string, size: number) {
  const version = await findEvaluatorVersion(db, teamId, evaluatorVersionId);
  const traceIds = await tracesToTestOn(db, version, size);
  if (traceIds.length === 0) throw invalid("There is no production trace to grade.", "experimentId");

  const { grader, costOf, note } = found(
    (await planTraceGraders(db, [version], traceIds, "evaluatorVersionId"))[0],
    "evaluator",
  );
  if (grader.evaluator.endpoint) await checkCaps(db, teamId, "grading");
  const parts = [{ cost: costOf(traceIds.length), note }];
  return {
    grader,
    targets: traceIds.map((traceId): Target => ({ attemptId: null, traceId })),
    summary: await summarizeTraceGrading(db, teamId, traceIds.length, parts, "the test stops"),
  };
}

/** The evaluator, ready to grade, and the outputs that a test takes: an experiment's, or else production traces. */
export async function planSampleTest(
  context: Context,
  { experimentId, size, ...plan }: z.output<typeof sampleTestPlan>,
) {
  if (!experimentId) return planOnTraces(context, plan.evaluatorVersionId, size);

  const { db, teamId } = context;
  const { experiment, baseline, grader } = await planGrading(context, { ...plan, experimentId });
  if (grader.evaluator.endpoint) await checkCaps(db, teamId, "grading");

  // Draw the same cases each time, so that two versions can be read side by side. Some may have no output.
  const drawn = await gradingTargetsOf(db, experiment, baseline, {
    by: "random",
    size: experiment.caseCount,
  });
  const targets: Target[] = drawn
    .filter(({ caseId }, index) => caseId !== drawn[index - 1]?.caseId)
    .slice(0, size);
  return { grader, targets };
}

/** What a test on production traces would do. */
export const checkTraceTest = useCase({
  permission: "evaluation.execute",
  input: sampleTestPlan.pick({ evaluatorVersionId: true, size: true }),
  run: async ({ evaluatorVersionId, size }, context) =>
    (await planOnTraces(context, evaluatorVersionId, size)).summary,
});

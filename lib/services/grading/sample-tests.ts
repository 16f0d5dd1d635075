import type { z } from "zod";
import { sampleTestPlan } from "@/lib/core/evaluator/grading";
import { addCosts } from "@/lib/core/spend/spend";
import { cellOf } from "@/lib/core/stats/cells";
import { id, pageQuery, requestKey } from "@/lib/core/values/schemas";
import type { Db, SampleResult } from "@/lib/platform/database/client";
import { withPreviews } from "../attempts/previews";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluator } from "../evaluators/find-evaluator";
import { findExperiment } from "../experiments/find-experiment";
import { experimentChoice, HAS_OUTPUTS } from "../experiments/list-finished";
import { NEWEST_FIRST, pageOf } from "../lists";
import { idempotent, type StoreReply } from "../request-key";
import { useCase, type Context } from "../use-case";
import { planSampleTest } from "./plan-sample-test";
import { runSampleTest } from "./run-sample-test";

/** Grades a few stored outputs with a saved version. It keeps the results and their cost, and writes no score. */
export const testOnSamples = useCase({
  permission: ["evaluation.manage", "evaluation.execute"],
  input: sampleTestPlan.extend({ requestKey }),
  run: idempotent("sample test", runTest),
});

async function runTest(
  plan: z.output<typeof sampleTestPlan>,
  context: Context,
  storeReply: StoreReply<{ id: string }>,
) {
  const { db, teamId } = context;
  const { grader, targets } = await planSampleTest(context, plan);
  const data = {
    teamId,
    evaluatorVersionId: grader.version.id,
    experimentId: plan.experimentId,
    size: targets.length,
  };
  // The reply is stored before the first call, so that not even a crash lets the same press pay again.
  const { id: testId } = await db.$transaction(async (tx) =>
    storeReply(tx, await tx.sampleTest.create({ data, select: { id: true } })),
  );

  await runSampleTest(context, testId, grader.evaluator, targets);
  return { id: testId };
}

const TESTS_ON_A_PAGE = 5;

export const listSampleTests = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ evaluatorId: id }),
  async run({ evaluatorId, page }, { db, teamId }) {
    await findEvaluator(db, teamId, evaluatorId);
    const where = { evaluatorVersion: { evaluatorId }, isOfLabels: false };
    const tests = await db.sampleTest.findMany({
      where,
      include: {
        results: { orderBy: { position: "asc" } },
        evaluatorVersion: { include: { definition: true } },
      },
      orderBy: NEWEST_FIRST,
      ...pageOf(page, TESTS_ON_A_PAGE),
    });

    const rows = tests.map(
      async ({ id, createdAt, size, experimentId, results, evaluatorVersion: { version, definition } }) => {
        const { _count, _sum } = await db.call.aggregate({
          where: { sampleTestId: id },
          _count: { _all: true, costUsd: true },
          _sum: { costUsd: true },
        });
        return {
          id,
          createdAt,
          size,
          version,
          experiment: experimentId ? experimentChoice(await findExperiment(db, teamId, experimentId)) : null,
          definition: plainDefinition(definition),
          cost: addCosts([
            { calls: _count._all, unpriced: _count._all - _count.costUsd, costUsd: _sum.costUsd },
          ]),
          results: await withPreviews(
            db,
            results.map((result) => ({
              ...verdictOf(result),
              attemptId: result.attemptId,
              otherAttemptId: result.otherAttemptId,
              traceId: result.traceId,
            })),
          ),
        };
      },
    );
    return {
      rows: await Promise.all(rows),
      total: await db.sampleTest.count({ where }),
      pageSize: TESTS_ON_A_PAGE,
      hasTraces: !!(await db.productionTrace.findFirst({
        where: { teamId, spanCount: { gt: 0 } },
        select: { id: true },
      })),
      suggestedExperimentId: await experimentToTestOn(db, teamId, evaluatorId),
    };
  },
});

/** The experiment that the evaluator was last tested on, or last graded, or else the newest. Never one that failed. */
async function experimentToTestOn(db: Db, teamId: string, evaluatorId: string): Promise<string | undefined> {
  const ofEvaluator = { evaluatorVersion: { evaluatorId } };
  const lastTest = await db.sampleTest.findFirst({
    where: { ...ofEvaluator, isOfLabels: false },
    orderBy: NEWEST_FIRST,
  });
  const preferences = [
    ...(lastTest?.experimentId ? [{ id: lastTest.experimentId }] : []),
    { series: { some: { pass: ofEvaluator } } },
    {},
  ];

  for (const preference of preferences) {
    const experiment = await db.experiment.findFirst({
      where: { ...preference, ...HAS_OUTPUTS, teamId, errorCode: null },
      orderBy: NEWEST_FIRST,
      select: { id: true },
    });
    if (experiment) return experiment.id;
  }
}

function verdictOf({ status, number, choice, comment }: SampleResult) {
  return {
    cell: cellOf("judge", "succeeded", { status, number, ratings: null }) ?? "missing",
    choice,
    comment,
  };
}

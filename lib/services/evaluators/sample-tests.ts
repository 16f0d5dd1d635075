import { id, pageQuery } from "@/lib/core/schemas/common";
import { sampleTestPlan } from "@/lib/core/schemas/grading";
import { addCosts, holds } from "@/lib/core/spend";
import { cellOf } from "@/lib/core/stats/cells";
import { grade } from "@/lib/engine/grade";
import type { SampleResult } from "@/lib/platform/database/client";
import { findExperiment } from "../experiments/find-experiment";
import { experimentChoice } from "../experiments/list-finished";
import { withSamples } from "../experiments/run/load-samples";
import { gradeColumns } from "../experiments/run/store-results";
import { planGrading } from "../grading/plan-grading";
import { subjectsOf } from "../grading/subjects";
import { NEWEST_FIRST, pageOf } from "../lists";
import { persistently } from "../persistently";
import { checkCaps, reachedCap } from "../spend/caps";
import { recordCalls } from "../spend/record-calls";
import { useCase } from "../use-case";
import { plainDefinition } from "./definitions";
import { findEvaluator } from "./find-evaluator";
import { withPreviews } from "./previews";

const AT_ONCE = 5;

/** Grades a few stored outputs with a saved version. It keeps the results and their cost, and writes no score. */
export const testOnSamples = useCase({
  permission: ["evaluation.manage", "evaluation.execute"],
  input: sampleTestPlan,
  async run({ size, ...plan }, context) {
    const { db, teamId } = context;
    const { experiment, baseline, grader } = await planGrading(context, plan);
    if (grader.evaluator.endpoint) await checkCaps(db, teamId, "grading");

    // The same cases each time, so that two versions can be read side by side. Some may have no output.
    const drawn = await subjectsOf(db, experiment, baseline, { by: "random", size: experiment.caseCount });
    const samples = await withSamples(
      db,
      drawn.filter(({ caseId }, index) => caseId !== drawn[index - 1]?.caseId).slice(0, size),
    );
    const { id: testId } = await db.sampleTest.create({
      data: {
        teamId,
        evaluatorVersionId: grader.version.id,
        experimentId: experiment.id,
        size: samples.length,
      },
    });

    const queue = samples.entries();
    async function gradeOne(
      { attemptId, otherAttemptId, sample }: (typeof samples)[number],
      position: number,
    ) {
      const result = await grade(grader.evaluator, sample, {
        stop: new AbortController().signal,
        isUrgent: true,
      });
      const { grade: given, charges } =
        result.status === "completed"
          ? result
          : { grade: { status: "errored" as const, comment: result.pauseReason ?? "" }, charges: [] };

      // Each as it comes, so that a crash loses no more than the calls in flight.
      await persistently(() =>
        db.$transaction(async (tx) => {
          const { count } = await tx.sampleResult.createMany({
            data: { teamId, testId, position, attemptId, otherAttemptId, ...gradeColumns(given) },
            skipDuplicates: true,
          });
          if (count > 0)
            await recordCalls(
              tx,
              charges.map((charge) => ({ ...charge, teamId, purpose: "grading", sampleTestId: testId })),
            );
        }),
      );
    }

    const { endpoint } = grader.evaluator;
    const workers = Array.from(
      { length: Math.min(AT_ONCE, endpoint?.limiter?.maxConcurrency ?? Infinity) },
      async () => {
        for (const [position, sample] of queue) {
          if (endpoint && holds(await reachedCap(db, teamId), "grading")) return;
          await gradeOne(sample, position);
        }
      },
    );
    await Promise.all(workers);
    return { id: testId };
  },
});

const TESTS_ON_A_PAGE = 5;

export const listSampleTests = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ evaluatorId: id }),
  async run({ evaluatorId, page }, { db, teamId }) {
    await findEvaluator(db, teamId, evaluatorId);
    const where = { evaluatorVersion: { evaluatorId } };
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
          ...{ id, createdAt, size, version },
          experiment: experimentChoice(await findExperiment(db, teamId, experimentId)),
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
            })),
          ),
        };
      },
    );
    return {
      rows: await Promise.all(rows),
      total: await db.sampleTest.count({ where }),
      pageSize: TESTS_ON_A_PAGE,
    };
  },
});

function verdictOf({ status, number, choice, comment }: SampleResult) {
  return {
    cell: cellOf("judge", "succeeded", { status, number, ratings: null }) ?? "missing",
    choice,
    comment,
  };
}

import { ERASED } from "@/lib/core/erasure/erased";
import type { Target } from "@/lib/core/score/target";
import { capBlocks } from "@/lib/core/spend/spend";
import type { Evaluator } from "@/lib/engine/evaluators/evaluator";
import { grade } from "@/lib/engine/grade";
import { withSamples } from "../attempts/load-samples";
import { retryStore } from "../retry-store";
import { gradeColumns } from "../running/store-results";
import { isErased } from "../scores/erased-targets";
import { capUsedUp, reachedCap } from "../spend/caps";
import { recordCalls } from "../spend/record-calls";
import { found, type Context } from "../use-case";

const AT_ONCE = 5;

/** Grades the outputs, and stores each result with the test. */
export async function runSampleTest(
  { db, teamId }: Context,
  testId: string,
  evaluator: Evaluator,
  targets: Target[],
): Promise<void> {
  const { endpoint } = evaluator;
  const queue = targets.entries();
  async function gradeOne({ attemptId, otherAttemptId, traceId }: Target, position: number) {
    const { sample } = found((await withSamples(db, [{ attemptId, otherAttemptId, traceId }]))[0], "output");
    const cap = endpoint ? await reachedCap(db, teamId) : null;
    const result = capBlocks(cap, "grading")
      ? { status: "returned" as const, pauseReason: `Not graded. ${capUsedUp(cap)}` }
      : await grade(evaluator, sample, { stop: new AbortController().signal, isUrgent: true });
    const { grade: given, charges } =
      result.status === "completed"
        ? result
        : { grade: { status: "errored" as const, comment: result.pauseReason ?? "" }, charges: [] };

    // Store each result as it comes, so that a crash loses no more than the calls in flight.
    await retryStore(() =>
      db.$transaction(async (tx) => {
        const kept = (await isErased(tx, { attemptId, otherAttemptId, traceId }))
          ? { ...given, comment: ERASED }
          : given;
        const { count } = await tx.sampleResult.createMany({
          data: { teamId, testId, position, attemptId, otherAttemptId, traceId, ...gradeColumns(kept) },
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

  const workers = Array.from(
    { length: Math.min(AT_ONCE, endpoint?.limiter?.maxConcurrency ?? Infinity) },
    async () => {
      for (const [position, target] of queue) await gradeOne(target, position);
    },
  );
  await Promise.all(workers);
}

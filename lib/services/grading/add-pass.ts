import { snapshotName } from "@/lib/core/agent/snapshot-name";
import { invalid } from "@/lib/core/errors";
import type { GradingPlan } from "@/lib/core/evaluator/grading";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { lockExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { reopenExperiment } from "../experiments/restart-runs";
import type { StoreReply } from "../request-key";
import { appendSeries } from "../scores/series";
import type { Context } from "../use-case";
import { planGrading } from "./plan-grading";

export interface AddedPass {
  passId: string;
}

/** With `isOnce`, no pass is added if the version already has one under the current rules. */
export async function addPass(
  context: Context,
  plan: GradingPlan,
  storeReply: StoreReply<AddedPass>,
  { isOnce = false } = {},
): Promise<AddedPass> {
  const { db, teamId, userId } = context;
  const { experiment, grader, unfilledPassId } = await planGrading(context, plan);
  const { id: experimentId } = experiment;
  const { id: evaluatorVersionId, definitionId, version } = grader.version;

  const added = await db.$transaction(async (tx) => {
    const { stopped } = await lockExperiment(tx, experimentId);
    const where = { evaluatorVersionId, rules: CURRENT_RULES, archivedAt: null, series: { experimentId } };
    const made = isOnce && (await tx.gradingPass.findFirst({ where }));
    if (made) return storeReply(tx, { passId: made.id });
    if (stopped && (await hasPendingScores(tx, experimentId)))
      throw invalid(
        "This experiment was stopped with grading left to do. Resume it first, or archive that pass.",
      );

    await reopenExperiment(tx, experimentId, userId);
    if (unfilledPassId) {
      await tx.gradingPass.update({ where: { id: unfilledPassId }, data: { isPrepared: false } });
      return storeReply(tx, { passId: unfilledPassId });
    }

    const { id: seriesId } = await appendSeries(tx, { teamId, experimentId, definitionId, source: "judge" });
    const { id: passId } = await tx.gradingPass.create({
      data: {
        teamId,
        seriesId,
        evaluatorVersionId,
        baselineId: plan.baselineId,
        rules: CURRENT_RULES,
        isLater: true,
        isPrepared: false,
      },
    });
    await audit(
      tx,
      context,
      "work",
      `Graded ${describeAgentRun(experiment)} with version ${version} of ${quote(grader.name)}`,
    );
    return storeReply(tx, { passId });
  });
  runtime().queue.wake("experiment");
  return added;
}

export async function hasPendingScores(tx: Db, experimentId: string): Promise<boolean> {
  return !!(await tx.score.findFirst({
    where: { status: "pending", series: { experimentId, pass: { archivedAt: null } } },
  }));
}

export function describeAgentRun({ name, snapshot }: PlannedExperiment): string {
  return `${snapshotName(snapshot)} on ${quote(name)}`;
}

import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { gradingPlan, passInput } from "@/lib/core/evaluator/grading";
import { id, requestKey } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { lockExperiment } from "../experiments/find-experiment";
import { reopenExperiment } from "../experiments/restart-runs";
import { idempotent } from "../request-key";
import { found, useCase } from "../use-case";
import { addPass, describeAgentRun, hasPendingScores } from "./add-pass";
import { generatedExperiment } from "./plan-grading";

/** Adds a pass over the outputs that are stored. It calls no agent, and changes no other pass. */
export const gradeExperiment = useCase({
  permission: "evaluation.execute",
  input: gradingPlan.extend({ requestKey }),
  run: idempotent("pass", (plan, context, storeReply) => addPass(context, plan, storeReply)),
});

/** `gradeExperiment` with the version given by its evaluator and number. */
export const gradeWithEvaluator = useCase({
  permission: "evaluation.execute",
  input: passInput,
  run: idempotent("pass", async ({ evaluatorId, evaluatorVersion, ...plan }, context, storeReply) => {
    const { id } = await findVersionByNumber(context.db, context.teamId, evaluatorId, evaluatorVersion);
    return addPass(context, { ...plan, evaluatorVersionId: id }, storeReply);
  }),
});

/** Takes a pass that was added later out of the results, and stops its work. Its scores are kept. */
export const archivePass = useCase({
  permission: ["evaluation.manage", "evaluation.execute"],
  input: z.strictObject({ id, archived: z.boolean() }),
  async run({ id, archived }, context) {
    const { db, teamId } = context;
    const include = { series: true, evaluatorVersion: { include: { evaluator: true } } };
    const { series, isLater, evaluatorVersion } = found(
      await db.gradingPass.findFirst({ where: { id, teamId }, include }),
      "pass",
    );
    if (!isLater) throw invalid("A pass that an experiment was launched with is part of it.");
    const experiment = await generatedExperiment(context, found(series.experimentId, "pass"), "id");

    await db.$transaction(async (tx) => {
      const { stopped } = await lockExperiment(tx, experiment.id);
      // Outputs may have arrived while the pass was archived, so it is prepared again.
      await tx.gradingPass.update({
        where: { id },
        data: { archivedAt: archived ? new Date() : null, isPrepared: false },
      });
      await reopenExperiment(tx, experiment.id, context.userId);
      // Paid work that was stopped, or that comes back with a pass, waits for Resume.
      const comesBack = !archived && evaluatorVersion.connectionId && (stopped || experiment.finishedAt);
      if (comesBack || (stopped && (await hasPendingScores(tx, experiment.id))))
        await tx.experiment.update({ where: { id: experiment.id }, data: { cancelledAt: new Date() } });
      const pass = `a pass of ${quote(evaluatorVersion.evaluator.name)} over ${describeAgentRun(experiment)}`;
      await audit(tx, context, "work", `${archived ? "Archived" : "Restored"} ${pass}`);
    });
    runtime().queue.wake("experiment");
  },
});

import { z } from "zod";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { id } from "@/lib/core/values/schemas";
import { evaluatorConfigOf } from "../evaluators/versions";
import { findBatchExperiment } from "../experiments/find-experiment";
import { versionsToGradeAgain } from "../scores/outdated-passes";
import { useCase } from "../use-case";
import { addPass } from "./add-pass";

/** Adds a pass for each free evaluator that has graded the experiment only by earlier rules. It is safe to repeat. */
export const updateGrading = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, context) {
    const experiment = await findBatchExperiment(context.db, context.teamId, experimentId);
    const passIds: string[] = [];
    for (const version of versionsToGradeAgain(experiment)) {
      if (!traitsOf(evaluatorConfigOf(version)).isFree) continue;
      const plan = { experimentId, evaluatorVersionId: version.id };
      const { passId } = await addPass(context, plan, async (_, added) => added, { isOnce: true });
      passIds.push(passId);
    }
    return { passIds };
  },
});

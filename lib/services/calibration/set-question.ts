import { z } from "zod";
import { id, name } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { findEvaluator } from "../evaluators/find-evaluator";
import { useCase } from "../use-case";

/** Chooses which of people's questions the evaluator is checked against. */
export const setCalibrationQuestion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ evaluatorId: id, question: name }),
  async run({ evaluatorId, question }, context) {
    const evaluator = await findEvaluator(context.db, context.teamId, evaluatorId);
    await context.db.$transaction(async (tx) => {
      await tx.evaluator.update({ where: { id: evaluatorId }, data: { question } });
      await audit(
        tx,
        context,
        "evaluators",
        `Had ${quote(evaluator.name)} checked against the question ${quote(question)}`,
      );
    });
  },
});

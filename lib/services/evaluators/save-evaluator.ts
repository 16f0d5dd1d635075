import { evaluatorInput } from "@/lib/core/schemas/evaluator";
import { createEvaluator } from "@/lib/engine/evaluators/create-evaluator";
import { endpointFinder } from "../connections/endpoints";
import { inConfig } from "../in-config";
import { withUniqueName } from "../unique-name";
import { found, useCase } from "../use-case";
import { addEvaluatorVersion } from "./versions";

/** A change of configuration adds a version. No stored score is touched. */
export const saveEvaluator = useCase({
  permission: "evaluation.manage",
  input: evaluatorInput,
  async run({ evaluatorId, name, config }, { db, teamId }) {
    if (evaluatorId) found(await db.evaluator.findFirst({ where: { id: evaluatorId, teamId } }), "evaluator");
    await createEvaluator(config, endpointFinder(db, teamId)).catch(inConfig);

    const write = db.$transaction(async (tx) => {
      // Writing the row locks it, so two saves get two version numbers.
      const evaluator = evaluatorId
        ? await tx.evaluator.update({ where: { id: evaluatorId }, data: { name } })
        : await tx.evaluator.create({ data: { teamId, name } });
      const { version } = await addEvaluatorVersion(tx, evaluator, config);
      return { id: evaluator.id, version };
    });
    return withUniqueName("evaluator", name, write);
  },
});

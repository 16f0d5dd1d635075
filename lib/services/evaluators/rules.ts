import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { isPairwiseJudge } from "@/lib/core/evaluator/schema";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { found, useCase } from "../use-case";
import { findEvaluator } from "./find-evaluator";
import { evaluatorConfigOf } from "./versions";

export const listRules = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ evaluatorId: id }),
  async run({ evaluatorId }, { db, teamId }) {
    await findEvaluator(db, teamId, evaluatorId);
    const named = { select: { id: true, name: true } };
    return db.evaluatorRule.findMany({
      where: { evaluatorId },
      select: { dataset: named, agent: named },
      orderBy: { id: "asc" },
    });
  },
});

/** Sets whether the evaluator's latest version is added to every new experiment on a dataset, or of an agent. */
export const setRule = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({
    evaluatorId: id,
    on: z.enum(["dataset", "agent"]),
    targetId: id,
    isActive: z.boolean(),
  }),
  async run({ evaluatorId, on, targetId, isActive }, context) {
    const { db, teamId } = context;
    const { name, versions } = await findEvaluator(db, teamId, evaluatorId);
    const where = { id: targetId, teamId };
    const target = found(
      on === "dataset" ? await db.dataset.findFirst({ where }) : await db.agent.findFirst({ where }),
      on,
    );
    if (isActive && versions[0] && isPairwiseJudge(evaluatorConfigOf(versions[0])))
      throw invalid("A pairwise judge needs two finished experiments, so a rule cannot add it.");

    const data = {
      teamId,
      evaluatorId,
      ...(on === "dataset" ? { datasetId: targetId } : { agentId: targetId }),
    };
    await db.$transaction(async (tx) => {
      const { count } = await (isActive
        ? tx.evaluatorRule.createMany({ data, skipDuplicates: true })
        : tx.evaluatorRule.deleteMany({ where: data }));
      const rule = `rule that adds ${quote(name)} to experiments with the ${on} ${quote(target.name)}`;
      if (count > 0) await audit(tx, context, "evaluators", `${isActive ? "Made a" : "Removed the"} ${rule}`);
    });
  },
});

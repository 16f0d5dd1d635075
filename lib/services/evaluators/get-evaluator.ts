import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { useCase } from "../use-case";
import { checksOf } from "./agreement/judge-checks";
import { evaluatorEditVersion, findEvaluator } from "./find-evaluator";
import { evaluatorConfigOf } from "./versions";

export const getEvaluator = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ evaluatorId: id }),
  async run({ evaluatorId }, { db, teamId }) {
    const { id, name, question, sample, archivedAt, versions } = await findEvaluator(db, teamId, evaluatorId);
    const checks = await checksOf(db, versions);

    return {
      id,
      name,
      question,
      sample,
      editVersion: evaluatorEditVersion({ name, versions }),
      archived: archivedAt !== null,
      versions: versions.map((row) => ({
        id: row.id,
        number: row.version,
        definitionId: row.definitionId,
        createdAt: row.createdAt,
        config: evaluatorConfigOf(row),
        judgeCheck: checks.get(row.id),
      })),
    };
  },
});

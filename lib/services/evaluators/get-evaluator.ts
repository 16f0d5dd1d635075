import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { found, useCase } from "../use-case";
import { evaluatorConfigOf } from "./versions";

export const getEvaluator = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ evaluatorId: id }),
  async run({ evaluatorId }, { db, teamId }) {
    const evaluator = await db.evaluator.findFirst({
      where: { id: evaluatorId, teamId },
      include: { versions: { orderBy: { version: "desc" } } },
    });
    const { id, name, sample, archivedAt, versions } = found(evaluator, "evaluator");

    return {
      id,
      name,
      sample,
      archived: archivedAt !== null,
      versions: versions.map((row) => ({
        number: row.version,
        createdAt: row.createdAt,
        config: evaluatorConfigOf(row),
      })),
    };
  },
});

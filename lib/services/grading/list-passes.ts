import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { findExperiment } from "../experiments/find-experiment";
import { useCase } from "../use-case";

/** Every pass over an experiment, archived ones too, in the order in which they were added. */
export const listPasses = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }) {
    await findExperiment(db, teamId, experimentId);
    const passes = await db.gradingPass.findMany({
      where: { series: { experimentId } },
      include: { evaluatorVersion: { include: { evaluator: true } } },
      orderBy: { series: { position: "asc" } },
    });
    return passes.map(
      ({ id, isLater, baselineId, archivedAt, createdAt, evaluatorVersion: { version, evaluator } }) => ({
        id,
        isLater,
        baselineId,
        createdAt,
        version,
        evaluator: { id: evaluator.id, name: evaluator.name },
        archived: archivedAt !== null,
      }),
    );
  },
});

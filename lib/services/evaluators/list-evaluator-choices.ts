import { z } from "zod";
import { LATEST_VERSION, NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { evaluatorRows } from "./list-evaluators";

/** The evaluators that the launch page offers. */
export const listEvaluatorChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const evaluators = await db.evaluator.findMany({
      where: { teamId, archivedAt: null },
      include: LATEST_VERSION,
      orderBy: NEWEST_FIRST,
    });
    return evaluators.flatMap(evaluatorRows);
  },
});

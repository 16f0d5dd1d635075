import { z } from "zod";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { evaluatorRows } from "./list-evaluators";

export const listEvaluatorChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const evaluators = await db.evaluator.findMany({
      where: { teamId, archivedAt: null },
      include: { versions: { orderBy: { version: "desc" } } },
      orderBy: NEWEST_FIRST,
    });
    return evaluatorRows(db, evaluators);
  },
});

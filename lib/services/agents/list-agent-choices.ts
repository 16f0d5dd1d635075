import { z } from "zod";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

/** The agents that the launch page offers, each with its snapshots, the newest first. */
export const listAgentChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  run: (_, { db, teamId }) =>
    db.agent.findMany({
      where: { teamId, archivedAt: null },
      orderBy: NEWEST_FIRST,
      select: {
        id: true,
        name: true,
        sample: true,
        snapshots: { orderBy: { number: "desc" }, select: { id: true, number: true } },
      },
    }),
});

import { z } from "zod";
import { addressOf } from "../connections/endpoints";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

/** The agents that the launch page offers, each with the snapshots that can still run, the newest first. */
export const listAgentChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const agents = await db.agent.findMany({
      where: { teamId, archivedAt: null },
      orderBy: NEWEST_FIRST,
      include: {
        snapshots: {
          orderBy: { number: "desc" },
          select: { id: true, number: true, address: true, connection: true },
        },
      },
    });

    return agents.map(({ id, name, sample, snapshots }) => ({
      id,
      name,
      sample,
      snapshots: snapshots
        .filter(({ address, connection }) => !connection || addressOf(connection) === address)
        .map(({ id, number }) => ({ id, number })),
    }));
  },
});

import { z } from "zod";
import { traitsOf } from "@/lib/core/agent/schema";
import { offerOf } from "@/lib/core/suite/runner";
import { movedConnection } from "../endpoints/pins";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { configOf } from "./snapshots";

/** The agents that the launch page offers, each with the snapshots that can still run, the newest first. */
export const listAgentChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ withSuites: z.boolean().default(false) }),
  async run({ withSuites }, { db, teamId }) {
    const agents = await db.agent.findMany({
      where: { teamId, archivedAt: null },
      orderBy: NEWEST_FIRST,
      include: {
        snapshots: {
          orderBy: { number: "desc" },
          select: { id: true, number: true, addresses: true, config: true },
        },
      },
    });

    const connections = await db.connection.findMany({ where: { teamId } });

    // A suite's snapshot can run only where a runner offers it.
    const runners = withSuites ? await db.runner.findMany({ where: { teamId } }) : [];
    const offered = new Set(
      runners.flatMap((runner) => offerOf(runner).agents.map(({ snapshotId }) => snapshotId)),
    );
    const choices = agents.map(({ id, name, sample, snapshots }) => ({
      id,
      name,
      sample,
      snapshots: snapshots
        .filter(
          (snapshot) =>
            !movedConnection(snapshot, connections) &&
            (offered.has(snapshot.id) || !traitsOf(configOf(snapshot)).needsUsersMachine),
        )
        .map((snapshot) => ({
          id: snapshot.id,
          number: snapshot.number,
          hasTools: !!traitsOf(configOf(snapshot)).hasTools,
        })),
    }));
    return choices.filter(({ snapshots }) => snapshots.length > 0);
  },
});

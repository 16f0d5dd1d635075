import type { Db, Prisma, Review } from "@/lib/platform/database/client";
import { movedConnection } from "../../endpoints/pins";
import { findExperiment } from "../../experiments/find-experiment";

const WITHOUT_OUTPUT = {
  attempt: { status: { not: "succeeded" } },
} satisfies Prisma.ScenarioWhereInput;

/**
 * Null unless Run is needed and cannot work, because a connection of the review's snapshot has a new address.
 * `next` is the snapshot to carry on with: the one with the same settings, or else the agent's newest.
 */
export async function movedAgent(
  db: Db,
  { id: reviewId, teamId, experimentId }: Pick<Review, "id" | "teamId" | "experimentId">,
) {
  if (!experimentId) return null;
  const { mode, snapshot } = await findExperiment(db, teamId, experimentId);
  if (mode !== "on_demand") return null;

  const connections = await db.connection.findMany({ where: { teamId } });
  const moved = movedConnection(snapshot, connections);
  const scenarios = moved ? await db.scenario.count({ where: { reviewId, ...WITHOUT_OUTPUT } }) : 0;
  if (!moved || scenarios === 0) return null;

  const snapshots = await db.snapshot.findMany({
    where: { agentId: snapshot.agentId },
    orderBy: { number: "desc" },
  });
  const working = snapshots.filter((other) => !movedConnection(other, connections));
  const next = working.find(({ config }) => config === snapshot.config) ?? working[0];

  return {
    connectionName: moved.name,
    agentName: snapshot.agent.name,
    scenarios,
    next: next
      ? { id: next.id, number: next.number, hasSameSettings: next.config === snapshot.config }
      : null,
  };
}

/** The open reviews in which Run would stop working if this connection got a new address. */
export async function reviewsRunningOn(db: Db, teamId: string, connectionId: string) {
  return db.review.findMany({
    where: {
      teamId,
      closedAt: null,
      archivedAt: null,
      experiment: { mode: "on_demand", snapshot: { addresses: { contains: connectionId } } },
      scenarios: { some: WITHOUT_OUTPUT },
    },
    select: { id: true, name: true },
    orderBy: { id: "asc" },
  });
}

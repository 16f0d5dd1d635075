import { invalid } from "@/lib/core/errors";
import type { Agent } from "@/lib/engine/agents/agent";
import { createAgent } from "@/lib/engine/agents/create-agent";
import type { Db, Snapshot } from "@/lib/platform/database/client";
import { addressOf, endpointFinder, findConnection } from "../connections/endpoints";
import { configOf } from "./snapshots";

/** The snapshot, ready to run. It runs only against the address that it was taken for. */
export async function loadAgent(db: Db, snapshot: Snapshot): Promise<Agent> {
  const { teamId, connectionId } = snapshot;
  const connection = connectionId === null ? null : await findConnection(db, teamId, connectionId);
  if (connection && addressOf(connection) !== snapshot.address) {
    throw invalid(
      `${connection.name} has moved to another address since this snapshot. Launch the agent's latest one.`,
    );
  }
  return createAgent(configOf(snapshot), endpointFinder(db, teamId));
}

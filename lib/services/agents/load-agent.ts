import type { Agent } from "@/lib/engine/agents/agent";
import { createAgent } from "@/lib/engine/agents/create-agent";
import type { Db, Snapshot } from "@/lib/platform/database/client";
import { checkAddress, endpointFinder } from "../connections/endpoints";
import { configOf } from "./snapshots";

/** The snapshot, ready to run. It runs only against the address that it was taken for. */
export async function loadAgent(db: Db, snapshot: Snapshot): Promise<Agent> {
  await checkAddress(db, snapshot);
  return createAgent(configOf(snapshot), endpointFinder(db, snapshot.teamId));
}

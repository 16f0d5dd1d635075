import type { Db } from "@/lib/platform/database/client";
import { editVersion } from "../edit-version";
import { found } from "../use-case";

export async function findAgent(db: Db, teamId: string, id: string) {
  return found(await db.agent.findFirst({ where: { id, teamId } }), "agent");
}

/** Its snapshots never change, so their number stands for them. */
export const agentVersion = (name: string, snapshotCount: number) => editVersion({ name, snapshotCount });

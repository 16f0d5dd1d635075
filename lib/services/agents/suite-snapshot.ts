import type { RunHeader } from "@/lib/core/suite/upload";
import type { Db } from "@/lib/platform/database/client";
import { takeSnapshot } from "./snapshots";

/** The snapshot of an agent that a suite defines. Needs a transaction that holds the team's lock. */
export async function suiteSnapshot(
  tx: Db,
  teamId: string,
  suite: string,
  { agent: key, settings }: Pick<RunHeader["arms"][number], "agent" | "settings">,
) {
  const name = `${key} (${suite})`;
  const agent = await tx.agent.upsert({
    where: { teamId_name: { teamId, name } },
    create: { teamId, name },
    update: {},
  });
  return takeSnapshot(tx, agent, { kind: "local", settings }, { reuse: true });
}

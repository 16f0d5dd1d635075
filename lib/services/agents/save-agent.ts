import { agentInput } from "@/lib/core/schemas/agent";
import { createAgent } from "@/lib/engine/agents/create-agent";
import { endpointFinder } from "../connections/endpoints";
import { inConfig } from "../in-config";
import { withUniqueName } from "../unique-name";
import { found, useCase } from "../use-case";
import { takeSnapshot } from "./snapshots";

/** A change of configuration adds a snapshot, and leaves the earlier ones as they are. */
export const saveAgent = useCase({
  permission: "agent.manage",
  input: agentInput,
  async run({ agentId, name, config }, { db, teamId }) {
    if (agentId) found(await db.agent.findFirst({ where: { id: agentId, teamId } }), "agent");
    await createAgent(config, endpointFinder(db, teamId)).catch(inConfig);

    const write = db.$transaction(async (tx) => {
      const agent = agentId
        ? await tx.agent.update({ where: { id: agentId }, data: { name } })
        : await tx.agent.create({ data: { teamId, name } });
      const snapshot = await takeSnapshot(tx, agent, config);
      return { id: agent.id, snapshotId: snapshot.id, snapshotNumber: snapshot.number };
    });
    return withUniqueName("agent", name, write);
  },
});

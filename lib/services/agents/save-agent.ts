import { z } from "zod";
import { parseInput, within } from "@/lib/core/errors";
import { agentInput } from "@/lib/core/schemas/agent";
import { basedOn } from "@/lib/core/schemas/common";
import { quote } from "@/lib/core/text";
import { createAgent } from "@/lib/engine/agents/create-agent";
import { audit } from "../audit/audit";
import { endpointFinder } from "../connections/endpoints";
import { refuseIfChanged } from "../edit-version";
import { lockRow } from "../lock-row";
import { withUniqueName } from "../unique-name";
import { useCase } from "../use-case";
import { agentVersion, findAgent } from "./find-agent";
import { takeSnapshot } from "./snapshots";

/** A change of configuration adds a snapshot, and leaves the earlier ones as they are. */
export const saveAgent = useCase({
  permission: "agent.manage",
  input: agentInput.partial({ name: true }).extend({ reuse: z.boolean().optional(), basedOn }),
  async run({ agentId, name: given, config, reuse, basedOn }, context) {
    const { db, teamId } = context;
    const saved = agentId ? await findAgent(db, teamId, agentId) : null;
    const { name } = parseInput(agentInput.pick({ name: true }), { name: given ?? saved?.name });
    await createAgent(config, endpointFinder(db, teamId)).catch(within("config"));

    const write = db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      if (agentId) {
        const current = await findAgent(tx, teamId, agentId);
        refuseIfChanged(basedOn, agentVersion(current.name, await tx.snapshot.count({ where: { agentId } })));
      }
      const agent = agentId
        ? await tx.agent.update({ where: { id: agentId }, data: { name } })
        : await tx.agent.create({ data: { teamId, name } });
      const snapshot = await takeSnapshot(tx, agent, config, { reuse });
      await audit(tx, context, "work", `Saved the agent ${quote(name)}, at snapshot #${snapshot.number}`);
      return {
        id: agent.id,
        snapshotId: snapshot.id,
        snapshotNumber: snapshot.number,
        contentHash: snapshot.contentHash,
      };
    });
    return withUniqueName("agent", name, write);
  },
});

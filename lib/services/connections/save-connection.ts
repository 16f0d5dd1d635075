import { connectionInput } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import { basedOn } from "@/lib/core/values/schemas";
import { listOf, quote } from "@/lib/core/values/text";
import { snapshotMovedAgents } from "../agents/snapshots";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { connectionColumns } from "../endpoints/columns";
import { connectionVersion, findConnection } from "../endpoints/endpoints";
import { versionMovedEvaluators } from "../evaluators/versions";
import { restartRuns } from "../experiments/restart-runs";
import { lockRow } from "../lock-row";
import { withUniqueName } from "../unique-name";
import { useCase } from "../use-case";
import { describeConnectionChanges } from "./describe-connection-changes";

export const saveConnection = useCase({
  permission: "connection.manage",
  input: connectionInput.extend({ basedOn }),
  async run({ basedOn, ...input }, context) {
    const { db, teamId } = context;
    const { connectionId, name, baseUrl } = input;

    const write = db.$transaction(async (tx) => {
      if (!connectionId) {
        await audit(tx, context, "connections", `Added the connection ${quote(name)} (${baseUrl})`);
        return tx.connection.create({ data: { teamId, ...connectionColumns(input, null) } });
      }

      await lockRow(tx, "Team", teamId);
      await lockRow(tx, "Connection", connectionId);
      const saved = await findConnection(tx, teamId, connectionId);
      if (saved.sample) throw invalid("The sample's connection cannot be changed.");
      refuseIfChanged(basedOn, connectionVersion(saved));

      const data = { ...connectionColumns(input, saved), nextRequestAt: null };
      const changed = await tx.connection.update({ where: { id: connectionId }, data });
      if (baseUrl !== saved.baseUrl) {
        await snapshotMovedAgents(tx, changed);
        await versionMovedEvaluators(tx, changed);
      }

      const changes = describeConnectionChanges(saved, changed);
      if (changes.length > 0)
        await audit(tx, context, "connections", `Changed the connection ${quote(name)}: ${listOf(changes)}`);
      return changed;
    });

    const { id } = await withUniqueName("connection", name, write);
    if (connectionId) await restartRuns(db, { teamId });
    return { id };
  },
});

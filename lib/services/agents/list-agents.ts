import { traitsOf } from "@/lib/core/agent/schema";
import { listQuery } from "@/lib/core/values/schemas";
import { newestPage, listFilter } from "../lists";
import { useCase } from "../use-case";
import { configOf, LATEST_SNAPSHOT, LIVE_DEPLOYMENT } from "./snapshots";

export const listAgents = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listFilter(teamId, query);
    const include = { connection: { select: { name: true } }, upload: { select: { fileName: true } } };
    const agents = await db.agent.findMany({
      where,
      include: { snapshots: { ...LATEST_SNAPSHOT.snapshots, include }, ...LIVE_DEPLOYMENT },
      ...newestPage(query),
    });

    const rows = agents.flatMap(({ id, name, sample, snapshots, deployments: [live] }) =>
      snapshots.map((snapshot) => {
        const config = configOf(snapshot);
        const source = [snapshot.connection?.name, snapshot.upload?.fileName, traitsOf(config).detail]
          .filter(Boolean)
          .join(" · ");
        return {
          id,
          name,
          sample,
          kind: config.kind,
          source,
          snapshotId: snapshot.id,
          deploymentId: live?.id ?? null,
          snapshotNumber: snapshot.number,
          changedAt: snapshot.createdAt,
        };
      }),
    );
    return { rows, total: await db.agent.count({ where }) };
  },
});

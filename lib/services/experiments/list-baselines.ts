import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { findExperiment } from "./find-experiment";

const MOST = 200;

/** The experiments that this one can be compared with, and the comparison that it was launched for. */
export const listBaselines = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }) {
    const { datasetId, groupId } = await findExperiment(db, teamId, experimentId);
    const others = await db.experiment.findMany({
      where: { teamId, datasetId, archivedAt: null, id: { not: experimentId } },
      include: { snapshot: { include: { agent: true } } },
      orderBy: NEWEST_FIRST,
      take: MOST,
    });
    const [baseline, candidate] = groupId
      ? await db.experiment.findMany({ where: { groupId }, orderBy: { groupPosition: "asc" } })
      : [];

    return {
      launchedAs: baseline && candidate ? { baselineId: baseline.id, candidateId: candidate.id } : null,
      choices: others.map(({ id, name, snapshot, createdAt }) => ({
        id,
        name,
        agentName: snapshot.agent.name,
        snapshotNumber: snapshot.number,
        createdAt: createdAt.toISOString(),
      })),
    };
  },
});

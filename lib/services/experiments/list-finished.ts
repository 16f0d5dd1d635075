import { z } from "zod";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

const MOST = 200;

export const WITH_NAMES = { dataset: true, snapshot: { include: { agent: true } } } as const;

/** What tells an experiment from the others in a list of choices. */
export function experimentChoice(experiment: Prisma.ExperimentGetPayload<{ include: typeof WITH_NAMES }>) {
  const { id, dataset, snapshot, createdAt } = experiment;
  const agent = { name: snapshot.agent.name, snapshotNumber: snapshot.number };
  return { id, datasetId: dataset.id, datasetName: dataset.name, agent, createdAt };
}

/** Matches finished experiments that have something to grade or to label. */
export const HAS_OUTPUTS = {
  archivedAt: null,
  finishedAt: { not: null },
  attempts: { some: { status: "succeeded" } },
} as const;

export async function finishedExperiments(db: Db, teamId: string) {
  const where = { teamId, ...HAS_OUTPUTS };
  return (
    await db.experiment.findMany({ where, include: WITH_NAMES, orderBy: NEWEST_FIRST, take: MOST })
  ).map(experimentChoice);
}

export const listFinishedExperiments = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  run: (_, { db, teamId }) => finishedExperiments(db, teamId),
});

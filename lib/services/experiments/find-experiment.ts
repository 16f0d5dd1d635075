import type { SeriesInfo } from "@/lib/core/compare/compare-arms";
import { invalid } from "@/lib/core/errors";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { plainDefinition } from "../evaluators/versions";
import { found } from "../use-case";

export const WITH_PLAN = {
  dataset: true,
  sliceVersion: { select: { version: true, slice: { select: { name: true } } } },
  snapshot: { include: { agent: true } },
  series: {
    where: {
      OR: [
        { reviewId: null },
        { review: { scenarioCount: { gt: 0 }, archivedAt: null } },
      ] as Prisma.SeriesWhereInput[],
    },
    orderBy: { position: "asc" },
    include: {
      definition: true,
      review: true,
      pass: { include: { evaluatorVersion: { include: { evaluator: true } } } },
    },
  },
} as const;

/** An experiment with all that it pinned at launch. */
export type PlannedExperiment = Prisma.ExperimentGetPayload<{ include: typeof WITH_PLAN }>;

export async function findExperiment(db: Db, teamId: string, id: string): Promise<PlannedExperiment> {
  return found(await db.experiment.findFirst({ where: { id, teamId }, include: WITH_PLAN }), "experiment");
}

/** Everything that changes an experiment's state takes this lock first. */
export async function lockExperiment(tx: Db, id: string) {
  const [row] = await tx.$queryRaw<{ runKey: string | null; stopped: boolean }[]>`
    SELECT "runKey", "cancelledAt" IS NOT NULL OR "pausedReason" IS NOT NULL AS stopped
    FROM "Experiment" WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
  return found(row, "experiment");
}

/** In the order of the experiment's series. */
export function seriesOf({ series }: PlannedExperiment): SeriesInfo[] {
  return series.map(({ definition, source, pass, review }, index) => {
    const version = pass?.evaluatorVersion;
    const isPairwise = !!review?.otherExperimentId;
    // Of several reviews that ask one question, the newest is the one that compares with another experiment's.
    const isSuperseded = series
      .slice(index + 1)
      .some((later) => later.review && later.definitionId === definition.id);
    const scope = review && (isPairwise || isSuperseded) ? `:${review.id}` : "";

    return {
      key: `${source}:${version?.id ?? definition.id}${scope}`,
      definition: { ...plainDefinition(definition), name: version?.evaluator.name ?? definition.name },
      source,
      evaluatorVersion: version?.version ?? null,
      review: review
        ? {
            id: review.id,
            name: review.name,
            isPairwise,
            isOpen: !review.closedAt,
            isFiltered: review.sampling === "filter",
          }
        : undefined,
    };
  });
}

/** Refuses an experiment that a review owns, whose attempts only Run may start. */
export async function findBatchExperiment(db: Db, teamId: string, id: string): Promise<PlannedExperiment> {
  const experiment = await findExperiment(db, teamId, id);
  if (experiment.mode !== "batch")
    throw invalid("This experiment belongs to a review, and runs only from there.");
  return experiment;
}

import type { SeriesInfo } from "@/lib/core/compare/compare-arms";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { plainDefinition } from "../evaluators/versions";
import { found } from "../use-case";

export const WITH_PLAN = {
  dataset: true,
  snapshot: { include: { agent: true } },
  series: {
    orderBy: { position: "asc" },
    include: { definition: true, pass: { include: { evaluatorVersion: { include: { evaluator: true } } } } },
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

export function seriesInfoOf({ definition, source, pass }: PlannedExperiment["series"][number]): SeriesInfo {
  const version = pass?.evaluatorVersion;
  return {
    key: `${source}:${version?.id ?? definition.id}`,
    definition: { ...plainDefinition(definition), name: version?.evaluator.name ?? definition.name },
    source,
    evaluatorVersion: version?.version ?? null,
  };
}

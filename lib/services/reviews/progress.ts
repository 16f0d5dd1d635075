import type { Db, Review } from "@/lib/platform/database/client";

export async function reviewProgress(db: Db, { id, scenarioCount, labelsPerScenario }: Review) {
  const [counts] = await db.$queryRaw<[{ done: number; labels: number; disputed: number; settled: number }]>`
    SELECT count(*) FILTER (WHERE "labelCount" >= ${labelsPerScenario})::int AS done,
           coalesce(sum(least("labelCount", ${labelsPerScenario})), 0)::int AS labels,
           count(*) FILTER (WHERE disputed AND NOT settled)::int AS disputed,
           count(*) FILTER (WHERE settled)::int AS settled
    FROM "Scenario" WHERE "reviewId" = ${id}::uuid`;

  const { disputed, settled, ...progress } = counts;
  return {
    progress: { ...progress, scenarios: scenarioCount, wanted: scenarioCount * labelsPerScenario },
    disputes: { disputed, settled },
  };
}

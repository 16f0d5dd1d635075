import type { Db, Review } from "@/lib/platform/database/client";

export async function reviewProgress(db: Db, { id, scenarioCount, labelsPerScenario }: Review) {
  const [counts] = await db.$queryRaw<[{ done: number; labels: number }]>`
    SELECT count(*) FILTER (WHERE "labelCount" >= ${labelsPerScenario})::int AS done,
           coalesce(sum(least("labelCount", ${labelsPerScenario})), 0)::int AS labels
    FROM "Scenario" WHERE "reviewId" = ${id}::uuid`;

  return { ...counts, scenarios: scenarioCount, wanted: scenarioCount * labelsPerScenario };
}

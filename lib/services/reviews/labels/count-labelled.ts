import type { Db } from "@/lib/platform/database/client";

export async function countLabelled(db: Db, reviewId: string, raterId: string): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(DISTINCT "scenarioId")::int FROM "Label"
    WHERE "reviewId" = ${reviewId}::uuid AND "raterId" = ${raterId}::uuid AND kind = 'rating'`;
  return count;
}

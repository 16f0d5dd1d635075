import type { Db } from "@/lib/platform/database/client";

const MOST = { attempts: 200, bytes: 64 * 2 ** 20 };

/** How many attempts an export may hold in memory at once, if each is as large as the largest. */
export async function attemptsPerRead(db: Db, experimentIds: string[]): Promise<number> {
  // PostgreSQL knows a value's length without reading it.
  const [row] = await db.$queryRaw<{ largest: number | null }[]>`
    SELECT max(octet_length(trace) + coalesce(octet_length(output), 0) + coalesce(octet_length(context), 0)) AS largest
    FROM "Attempt" a JOIN "AttemptBody" b ON b."attemptId" = a.id WHERE a."experimentId" = ANY(${experimentIds}::uuid[])`;
  return Math.min(MOST.attempts, Math.ceil(MOST.bytes / (row?.largest ?? 1)));
}

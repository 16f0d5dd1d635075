// A connection's `nextRequestAt` is the next moment at which any process may send. A call takes it, and moves it on.
import sql from "sql-template-tag";
import { FAST_PACE } from "@/lib/engine/calls/endpoint";
import { frequentQuery } from "../query";

// At a fast pace, asking for each moment would itself slow the calls, so those within the slack are taken at once.
const { perMinute: FAST, slackMs: SLACK_MS } = FAST_PACE;

/** Gives a function that takes the connection's next moment, and says in how many milliseconds that is. */
export function pacerOf(connectionId: string): () => Promise<number> {
  let moments: number[] = [];
  let asked = 1;

  return async () => {
    const now = performance.now();
    const at = moments.findIndex((moment) => moment > now - SLACK_MS);
    if (at >= 0) return (moments.splice(0, at + 1).pop() as number) - now;

    // Moments that go unused are lost to other processes, so their number follows the demand.
    asked = moments.length === 0 ? 2 * asked : Math.max(1, asked - moments.length);
    // At a fast pace the minute is stretched by the slack, so that late requests cannot overfill it.
    const [row] = await frequentQuery<{ waitMs: number; gapMs: number; count: number }>(sql`
      UPDATE "Connection" c
      SET "nextRequestAt" = greatest(c."nextRequestAt", clock_timestamp()) + pace.count * pace."gapMs" * interval '1 ms'
      FROM (
        SELECT "gapMs", CASE WHEN "isFast" THEN least(${asked}::int, floor(${SLACK_MS}::int / "gapMs")::int) ELSE 1 END AS count
        FROM "Connection", LATERAL (SELECT "requestsPerMinute" >= ${FAST}::int AS "isFast") speed,
          LATERAL (SELECT coalesce((60000 + "isFast"::int * ${SLACK_MS}::int)::float8 / "requestsPerMinute", 0) AS "gapMs") gap
        WHERE id = ${connectionId}::uuid) pace
      WHERE c.id = ${connectionId}::uuid
      RETURNING pace.*, (extract(epoch FROM c."nextRequestAt" - clock_timestamp()) * 1000 - pace.count * pace."gapMs")::float8 AS "waitMs"`);
    const { waitMs = 0, gapMs = 0, count = 1 } = row ?? {};
    const first = performance.now() + waitMs;
    moments = Array.from({ length: count - 1 }, (_, n) => first + (n + 1) * gapMs);
    asked = count;
    return waitMs;
  };
}

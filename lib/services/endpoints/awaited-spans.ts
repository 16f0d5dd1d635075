// The spans of an app under test come in as production traffic does, perhaps at another server than its attempt's.
import type { Records } from "@/lib/core/production/received";
import { groupBy } from "@/lib/core/values/group-by";
import { DAY_MS } from "@/lib/core/values/time";
import type { SpanInbox } from "@/lib/engine/calls/endpoint";
import type { Db } from "@/lib/platform/database/client";

/** In characters, for one call. Whatever comes after that is dropped. */
const MOST_HELD = 2 ** 24;

/** A row that a killed worker left is removed after this long. */
const STALE_MS = DAY_MS;

export function spanInboxOf(db: Db, teamId: string): SpanInbox {
  return async (id) => {
    await db.awaitedSpans.create({ data: { id, teamId } });
    return {
      async read() {
        const { records = "" } = (await db.awaitedSpans.findUnique({ where: { id } })) ?? {};
        const deliveries = records.split("\n").flatMap((line) => (line ? (JSON.parse(line) as Records) : []));
        return {
          spans: deliveries.flatMap(({ spans }) => spans),
          logs: deliveries.flatMap(({ logs }) => logs),
        };
      },
      close: () =>
        db.awaitedSpans.deleteMany({
          where: { OR: [{ id }, { createdAt: { lt: new Date(Date.now() - STALE_MS) } }] },
        }),
    };
  };
}

/** Records that no attempt of the team awaits are dropped. */
export async function deliverSpans(db: Db, teamId: string, { spans, logs }: Records): Promise<void> {
  const spansOf = groupBy(spans, ({ traceId }) => traceId);
  const logsOf = groupBy(logs, ({ traceId }) => traceId);
  for (const id of new Set([...spansOf.keys(), ...logsOf.keys()])) {
    const line = `${JSON.stringify({ spans: spansOf.get(id) ?? [], logs: logsOf.get(id) ?? [] })}\n`;
    await db.$executeRaw`
      UPDATE "AwaitedSpans" SET records = records || ${line}
      WHERE id = ${id}::uuid AND "teamId" = ${teamId}::uuid AND length(records) < ${MOST_HELD}::int`;
  }
}

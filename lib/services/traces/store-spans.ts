// The one way in for production traces. Once a call returns, its records are on disk and their traces can be read.
// A record that a trace already has changes nothing, so a call is safe to repeat.
import sql from "sql-template-tag";
import type { Records } from "@/lib/core/production/received";
import { groupBy } from "@/lib/core/values/group-by";
import type { Db } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { chunksOf } from "../chunks";
import { modelsOf } from "../endpoints/endpoints";
import { query } from "../query";
import { buildBatches, type BuildOptions, type BuiltTrace, type HeldRow } from "./build-batches";
import { findMasks } from "./team-masks";
import { traceRowId } from "./trace-id";
import { writeBatches, type Origin, type TraceBatch } from "./write-batches";

const TRACES_AT_ONCE = 100;

/** Of deflated records. A write goes once it has this much. */
const BYTES_PER_WRITE = 2 ** 20;

/** Reads the facts of these traces, and not their spans. */
function readHeld(db: Db, ids: string[]): Promise<HeldRow[]> {
  // OFFSET keeps the lookup by index. The embedded database has no statistics, and would read the whole table.
  return query(
    db,
    sql`SELECT "otelId", "batchCount", size, "erasedAt" IS NOT NULL AS "isErased", facts, records
      FROM "ProductionTrace" t LEFT JOIN LATERAL (
        SELECT facts, CASE WHEN facts IS NULL THEN records END AS records FROM "SpanBatch" WHERE "traceId" = t.id OFFSET 0
      ) batch ON true
      WHERE id = ANY(${ids}::uuid[])`,
  );
}

function* writesOf(batches: TraceBatch[]): Generator<TraceBatch[]> {
  let write: TraceBatch[] = [];
  let bytes: number = 0;
  for (const batch of batches) {
    write.push(batch);
    if ((bytes += batch.records.length) < BYTES_PER_WRITE) continue;
    yield write;
    [write, bytes] = [[], 0];
  }
  if (write.length > 0) yield write;
}

/**
 * Gives a function that stores the batches that `build` makes, and returns a reason for each record that was refused.
 * `otelIds` are the traces that the records probably belong to.
 */
export async function batchWriter(db: Db, teamId: string, origin: Origin = {}) {
  const [masks, connections] = await Promise.all([
    findMasks(db, teamId),
    db.connection.findMany({ where: { teamId, archivedAt: null }, select: { models: true } }),
  ]);
  const options = { masks, listings: connections.flatMap(modelsOf), isImported: !!origin.importId };

  return async (otelIds: string[], build: (options: BuildOptions) => Promise<BuiltTrace[]>) => {
    const refusals: string[][] = [];
    // A trace that another writer got ahead of is read and built again.
    for (let only: string[] | undefined; only?.length !== 0;) {
      const ids = new Map((only ?? otelIds).map((otelId) => [otelId, traceRowId(teamId, otelId)]));
      const built = await build({ ...options, only, held: await readHeld(db, [...ids.values()]) });
      const batches = built.flatMap(({ otelId, batch }) =>
        batch ? { ...batch, otelId, id: ids.get(otelId) ?? traceRowId(teamId, otelId) } : [],
      );

      const left = new Set<string>();
      for (const write of writesOf(batches)) {
        await yieldToRequests();
        const written = await writeBatches(teamId, write, origin);
        for (const { id, otelId } of write) if (!written.has(id)) left.add(otelId);
      }
      refusals.push(built.flatMap(({ otelId, refusals }) => (left.has(otelId) ? [] : refusals)));
      only = [...left];
    }
    return refusals.flat();
  };
}

/** Stores records that are already decoded, and gives a reason for each that it refused. */
export async function storeSpans(
  db: Db,
  teamId: string,
  { spans, logs }: Records,
  origin: Origin = {},
): Promise<{ refusals: string[] }> {
  const write = await batchWriter(db, teamId, origin);
  const refusals: string[][] = [];
  const traces = groupBy([...spans, ...logs], ({ traceId }) => traceId);
  for (const otelIds of chunksOf([...traces.keys()], TRACES_AT_ONCE)) {
    const records = otelIds.flatMap((otelId) => traces.get(otelId) ?? []);
    refusals.push(await write(otelIds, (options) => buildBatches(records, options)));
  }
  return { refusals: refusals.flat() };
}

import sql, { raw } from "sql-template-tag";
import { DAY_MS } from "@/lib/core/values/time";
import { queryWithBytes } from "../query";
import type { NextBatch } from "./next-batch";
import { noteNewSpansSql } from "./note-changes";

export interface Origin {
  /** Set for the traces of an imported file. */
  importId?: string;
  sample?: boolean;
}

export type TraceBatch = NextBatch & { id: string; otelId: string };

/** The columns of a trace that each batch writes anew. */
const SUMMARY = {
  startedAt: "timestamptz",
  spanCount: "int",
  batchCount: "int",
  size: "int",
  name: "text",
  service: "text",
  version: "text",
  environment: "text",
  userId: "text",
  sessionId: "text",
  hasError: "boolean",
  tools: "text[]",
  latencyMs: "int",
  inputTokens: "int",
  outputTokens: "int",
  costUsd: "float8",
  inputPreview: "text",
  preview: "text",
  searchText: "text",
};

const eachColumn = (write: (name: string, type: string) => string) =>
  raw(
    Object.entries(SUMMARY)
      .map(([name, type]) => write(`"${name}"`, type))
      .join(", "),
  );

const COLUMNS = eachColumn((name) => name);
const TYPED_COLUMNS = eachColumn((name, type) => `${name} ${type}`);
const NEW_VALUES = eachColumn((name) => `${name} = excluded.${name}`);

/** A sender's clock may be wrong, and a trace from the future would head the list for good. */
function startOf(startMs: number | null): string {
  const now = Date.now();
  return new Date(startMs !== null && startMs >= 0 && startMs < now + DAY_MS ? startMs : now).toISOString();
}

/**
 * Appends each batch and updates its trace in one statement, which locks the traces in the order of their ids. It passes
 * over a trace that has been written to, erased or deleted since it was read, and gives the ids of the others.
 */
export async function writeBatches(
  teamId: string,
  batches: TraceBatch[],
  { importId, sample = false }: Origin,
): Promise<Set<string>> {
  // All the bytes go in one parameter, since in an array or in JSON they would have to be written as text.
  const bytes = Buffer.concat(
    batches.flatMap(({ records, facts }) => (facts ? [records, facts] : [records])),
  );
  let next = 1;
  const rows = batches.map(
    ({ id, otelId, position, size, records, facts, hasRoot, summary: { startMs, ...summary } }) => {
      const at = next;
      next += records.length + (facts?.length ?? 0);
      const place = { at, recordsLength: records.length, factsLength: facts?.length };
      return {
        id,
        otelId,
        startedAt: startOf(startMs),
        batchCount: position + 1,
        size,
        hasRoot,
        ...summary,
        ...place,
      };
    },
  );

  // Monitors take an imported file's traces only when they look back.
  const live = sql`SELECT id, "hasRoot" FROM written JOIN given USING (id) WHERE ${!importId}::boolean`;
  const written = await queryWithBytes<{ id: string }>(
    sql`WITH given AS (
        SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::text::json)
          AS given (id uuid, "otelId" text, at int, "recordsLength" int, "factsLength" int, "hasRoot" boolean, ${TYPED_COLUMNS})
      ), written AS (
        INSERT INTO "ProductionTrace" AS t (id, "teamId", "otelId", "receivedAt", "importId", sample, ${COLUMNS})
        SELECT id, ${teamId}::uuid, "otelId", clock_timestamp(), ${importId ?? null}::uuid, ${sample}::boolean, ${COLUMNS}
        FROM given
        WHERE "batchCount" = 1 OR EXISTS (SELECT FROM "ProductionTrace" held WHERE held.id = given.id OFFSET 0)
        ORDER BY id
        ON CONFLICT (id) DO UPDATE SET ${NEW_VALUES}, "receivedAt" = clock_timestamp(),
          "importId" = coalesce(t."importId", excluded."importId"), sample = t.sample OR excluded.sample
        WHERE t."batchCount" = excluded."batchCount" - 1 AND t."erasedAt" IS NULL
        RETURNING id
      ), noted AS (${noteNewSpansSql(teamId, live)})
      INSERT INTO "SpanBatch" ("teamId", "traceId", position, records, facts)
      SELECT ${teamId}::uuid, id, "batchCount" - 1,
        substr(bytes, at, "recordsLength"), substr(bytes, at + "recordsLength", "factsLength")
      FROM written JOIN given USING (id), (SELECT ${bytes}::bytea AS bytes) packed
      RETURNING "traceId" AS id`,
  );
  return new Set(written.map(({ id }) => id));
}

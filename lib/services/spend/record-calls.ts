import sql, { type Sql } from "sql-template-tag";
import { v7 as newId } from "uuid";
import type { Call, Database, Db } from "@/lib/platform/database/client";
import { query } from "../query";
import { retryStore } from "../retry-store";
import { notifyOfCaps } from "./caps";

/** An omitted field is unknown. */
export type NewCall = Pick<Call, "teamId" | "purpose"> & Partial<Call>;

/**
 * Adds the rows of `calls` to their days' sums, or takes them away. Only calls of unknown cost are ever taken away.
 * Gradings are locked last, as in a transaction that stores them after its attempts.
 */
const tallySql = (sign: 1 | -1) => sql`
  INSERT INTO "DailySpend" AS s
  SELECT "teamId", to_char("createdAt" AT TIME ZONE 'UTC', 'YYYY-MM-DD'), purpose, coalesce("connectionId"::text, ''), coalesce(model, ''),
    ${sign}::int * count(*), ${sign}::int * (count(*) - count("costUsd")), sum("costUsd"), sum("inputTokens"), sum("outputTokens"),
    sum("estimatedUsd")
  FROM calls GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, purpose = 'grading', 3, 4, 5
  ON CONFLICT ("teamId", day, purpose, "connectionId", model) DO UPDATE
  SET calls = s.calls + excluded.calls, unpriced = s.unpriced + excluded.unpriced,
    "costUsd" = coalesce(s."costUsd" + excluded."costUsd", s."costUsd", excluded."costUsd"),
    "inputTokens" = coalesce(s."inputTokens" + excluded."inputTokens", s."inputTokens", excluded."inputTokens"),
    "outputTokens" = coalesce(s."outputTokens" + excluded."outputTokens", s."outputTokens", excluded."outputTokens"),
    "estimatedUsd" = coalesce(s."estimatedUsd" + excluded."estimatedUsd", s."estimatedUsd", excluded."estimatedUsd")`;

/** `WITH` clauses that store those of the calls which meet the condition, and keep the sums in step. */
export function recordCallsSql(calls: NewCall[], condition: Sql): Sql {
  const createdAt = new Date().toISOString();
  const rows = calls.map((call) => ({ id: newId(), createdAt, ...call }));
  return sql`
    calls AS (
      INSERT INTO "Call" SELECT * FROM json_populate_recordset(NULL::"Call", ${JSON.stringify(rows)}::text::json)
      WHERE ${condition} ON CONFLICT DO NOTHING RETURNING *
    ), spend AS (${tallySql(1)})`;
}

/** Records a paid call that belongs to no attempt or score. It is counted once, however often storing is retried. */
export function recordPaidCall(db: Database, call: NewCall): Promise<void> {
  const id = newId();
  return retryStore(() => db.$transaction((tx) => recordCalls(tx, [{ id, ...call }])));
}

/** The calls are all of one team. */
export async function recordCalls(db: Db, calls: NewCall[]): Promise<void> {
  if (calls.length > 0) await query(db, sql`WITH ${recordCallsSql(calls, sql`true`)} SELECT 1`);
  const paid = calls.find(({ costUsd, estimatedUsd }) => costUsd || estimatedUsd);
  if (paid) await notifyOfCaps(db, paid.teamId);
}

/** Removes calls of unknown cost that are about to be recorded with their real cost. */
export async function forgetCalls(db: Db, ids: string[]): Promise<void> {
  await query(
    db,
    sql`WITH calls AS (DELETE FROM "Call" WHERE id = ANY(${ids}::uuid[]) RETURNING *) ${tallySql(-1)}`,
  );
}

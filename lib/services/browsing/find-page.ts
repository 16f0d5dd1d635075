// One page of the traces that a filter matches, the newest first.
import sql, { type Sql } from "sql-template-tag";
import { z } from "zod";
import { pageCursor, traceFilterSchema, type TraceFilter } from "@/lib/core/production/filter";
import { integerBetween } from "@/lib/core/values/schemas";
import { MAX_PAGE_SIZE, PAGE_SIZE } from "@/lib/core/web/paging";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { query } from "../query";
import { checkFilter } from "../traces/check-filter";
import { filterSql } from "../traces/filter-sql";
import type { Context } from "../use-case";

export const pageInput = z.strictObject({
  filter: traceFilterSchema.default({}),
  cursor: pageCursor.optional(),
  size: integerBetween(1, MAX_PAGE_SIZE).default(PAGE_SIZE),
  /** Looks only among the newest traces, which is cheap enough to ask every few seconds. */
  recentOnly: z.boolean().default(false),
});

const RECENT_TRACES = 2000;

/** How many times further back it is worth reading in order, where the newest traces fill part of a page. */
const FURTHER = 10;

interface Found {
  id: string;
  startedAt: Date;
  sessionId: string | null;
}

const timeOf = (ms: number) => sql`${new Date(ms).toISOString()}::timestamptz`;

/**
 * Up to `count` of the traces that meet `where`. The limit is a subquery to hide it from the planner, which then reads
 * the index in order. It would otherwise sort all of a team that its statistics, if it has any, take to be small.
 */
export const newestTraces = (where: Sql, count: number) =>
  sql`SELECT * FROM "ProductionTrace" t WHERE ${where} ORDER BY t."startedAt" DESC, t.id DESC LIMIT (SELECT ${count}::int)`;

async function hasMoreThan(db: Db, where: Sql, count: number): Promise<boolean> {
  const beyond = await query(
    db,
    sql`SELECT 1 AS one FROM (${newestTraces(where, count + 1)}) t OFFSET ${count}::int`,
  );
  return beyond.length > 0;
}

/** What an index gives in the order of the list. */
const indexedPart = ({ last, from, to, sessionId, userId }: TraceFilter) => ({
  last,
  from,
  to,
  sessionId,
  userId,
});

/** Whether an index is likely to spare the reading of most traces. */
const isNarrowed = ({ last, from, sessionId, userId }: TraceFilter) =>
  !!(last ?? from ?? sessionId ?? userId);

/**
 * With `bySession`, a page has only the newest matching trace of each session. A cursor holds the place of the last
 * trace given and the time of the first, so a session that goes on meanwhile keeps its place.
 */
export async function findPage(
  { db, teamId, userId }: Context,
  { filter, cursor, size, recentOnly }: z.output<typeof pageInput>,
  { bySession = false } = {},
): Promise<{ found: Found[]; next: string | undefined }> {
  await checkFilter(db, teamId, filter);
  const [firstMs, lastMs, lastId] = cursor?.split("_") ?? [];
  const isAhead = cursor
    ? sql`(t."startedAt", t.id) < (${timeOf(Number(lastMs))}, ${lastId}::uuid)`
    : sql`TRUE`;
  const isListed = bySession ? sql`t."sessionId" IS NOT NULL` : sql`TRUE`;
  const eachMatches = await filterSql(db, teamId, filter, { userId, perTrace: true });

  const isNewestOfSession = sql`NOT EXISTS (
    SELECT FROM "ProductionTrace" t
    WHERE ${eachMatches} AND t."sessionId" = found."sessionId" AND (t."startedAt", t.id) > (found."startedAt", found.id)
      AND ${cursor ? sql`t."startedAt" <= ${timeOf(Number(firstMs))}` : sql`TRUE`}
    OFFSET 0)`;

  function read(source: Sql, where: Sql) {
    const ordered = sql`
      SELECT t.id, t."startedAt", t."sessionId" FROM ${source} t WHERE ${where} ORDER BY t."startedAt" DESC, t.id DESC`;
    const wanted = bySession
      ? sql`SELECT * FROM (${ordered} OFFSET 0) found WHERE ${isNewestOfSession} ORDER BY "startedAt" DESC, id DESC`
      : ordered;
    return query<Found>(db, sql`${wanted} LIMIT ${size + 1}::int`);
  }

  const inRange = sql`${await filterSql(db, teamId, indexedPart(filter))} AND ${isAhead}`;
  const readNewest = (count: number) =>
    read(sql`(${newestTraces(inRange, count)})`, sql`${eachMatches} AND ${isListed}`);

  async function readAll() {
    const where = sql`${await filterSql(db, teamId, filter, { userId })} AND ${isAhead} AND ${isListed}`;
    // IS TRUE hides the indexes. With no statistics the planner would use one, at twice the cost of reading the table.
    return read(
      sql`"ProductionTrace"`,
      runtime().isEmbedded && !isNarrowed(filter) ? sql`(${where}) IS TRUE` : where,
    );
  }

  // Most filters fill a page from the newest traces. Only one that matches very few needs the whole table.
  let rows = await readNewest(RECENT_TRACES);
  if (rows.length <= size && !recentOnly && (await hasMoreThan(db, inRange, RECENT_TRACES))) {
    if (rows.length * FURTHER > size) rows = await readNewest(RECENT_TRACES * FURTHER * 2);
    if (rows.length <= size) rows = await readAll();
  }

  const first = rows[0];
  const end = rows[size - 1];
  const next =
    rows.length > size && first && end
      ? [firstMs ?? first.startedAt.getTime(), end.startedAt.getTime(), end.id].join("_")
      : undefined;
  return { found: rows.slice(0, size), next };
}

// The parts of a filter that look at a trace's scores.
import sql, { join, type Sql } from "sql-template-tag";
import type { TraceFilter } from "@/lib/core/production/filter";
import { parseScoreConditions, type ScoreCondition } from "@/lib/core/production/score-condition";
import { labelsAnswering, standingOf } from "@/lib/core/review/standing";
import { storable } from "@/lib/core/values/text";
import type { Db, Review, ScoreDefinition, Series } from "@/lib/platform/database/client";
import { hiddenFrom } from "../labels/hidden-labels";
import { labelHistories } from "../labels/histories";
import { query } from "../query";

export interface FilterOptions {
  /** The user who will see the result. Without one, no label of an open, blind review matches. */
  userId?: string;
  /** Looks up the scores of each trace in turn, which is quicker where the query reads only a few traces. */
  perTrace?: boolean;
}

type FoundSeries = Series & { definition: ScoreDefinition; review: Review | null };

/** Where raters are split, the number lies between 0 and 1, and the trace does not pass. */
function passing({ type, direction, passAt }: ScoreDefinition): Sql {
  if (type === "boolean" || type === "single_choice")
    return direction === "higher" ? sql`s.number >= 1` : sql`s.number <= 0`;
  return direction === "higher" ? sql`s.number >= ${passAt}::float8` : sql`s.number <= ${passAt}::float8`;
}

/** A human series stores only whether a choice passes, so the choice itself is read from the labels. */
async function chosenByRaters(
  db: Db,
  { definitionId }: Series,
  reviewId: string,
  choice: string,
): Promise<Sql> {
  const histories = await labelHistories(db, { reviewId });
  const scenarioIds = [...histories].flatMap(([scenarioId, history]) =>
    labelsAnswering(definitionId, standingOf(history)).some(
      ({ content }) => content.values[definitionId] === choice,
    )
      ? [scenarioId]
      : [],
  );
  return sql`s."traceId" IN (SELECT "traceId" FROM "Scenario" WHERE id = ANY(${scenarioIds}::uuid[]))`;
}

/** A test of the score `s`. For `missing` it is the test that no score may meet. */
async function meeting(db: Db, series: FoundSeries, condition: ScoreCondition): Promise<Sql> {
  const graded = sql`s.status = 'graded'`;
  switch (condition.is) {
    case "errored":
      return sql`s.status = 'errored'`;
    case "graded":
    case "missing":
      return graded;
    case "pass":
      return sql`${graded} AND ${passing(series.definition)}`;
    case "fail":
      return sql`${graded} AND NOT ${passing(series.definition)}`;
    case "range": {
      const { min = -Number.MAX_VALUE, max = Number.MAX_VALUE } = condition;
      return sql`${graded} AND s.number BETWEEN ${min}::float8 AND ${max}::float8`;
    }
    case "choice":
      return series.reviewId
        ? chosenByRaters(db, series, series.reviewId, condition.choice)
        : sql`${graded} AND s.choice = ${storable(condition.choice)}`;
  }
}

/** A label that is kept from the user reads as not yet given, since a filter on it would give it away. */
async function shownTo(db: Db, { teamId, review }: FoundSeries, userId: string | undefined): Promise<Sql> {
  if (!review?.blind || review.closedAt || review.archivedAt) return sql`TRUE`;
  if (!userId) return sql`FALSE`;

  const hidden = await db.scenario.findMany({
    where: { reviewId: review.id, ...hiddenFrom({ teamId, userId }) },
    select: { traceId: true },
  });
  return sql`s."traceId" <> ALL(${hidden.flatMap(({ traceId }) => traceId ?? [])}::uuid[])`;
}

/** Up to this many traces, listing their ids is quicker than asking of every trace whether it has the score. */
const MOST_LISTED = 10_000;

/**
 * Whether the trace `t` has a score that meets `test`. It is never left to the planner as a join: with no statistics,
 * as on the embedded database, that can compare every trace with every score.
 */
async function hasScore(db: Db, test: Sql, perTrace = false): Promise<Sql> {
  // OFFSET holds the planner to the index by trace. One by series would be read through for each trace.
  const lookUp = sql`EXISTS (SELECT FROM (SELECT * FROM "Score" WHERE "traceId" = t.id OFFSET 0) s WHERE ${test} OFFSET 0)`;
  if (perTrace) return lookUp;

  const [{ ids } = { ids: [] }] = await query<{ ids: string[] }>(
    db,
    sql`SELECT ARRAY(
      SELECT s."traceId"::text FROM "Score" s WHERE s."traceId" IS NOT NULL AND ${test} LIMIT ${MOST_LISTED + 1}::int
    ) AS ids`,
  );
  if (ids.length === 0) return sql`FALSE`;
  return ids.length > MOST_LISTED ? lookUp : sql`(t.id = ANY(${ids}::uuid[]))`;
}

/** Conditions on the trace `t`, for the filter's `score` and `feedback`. A series that is gone has no scores. */
export async function scoreSql(
  db: Db,
  teamId: string,
  { score, feedback }: TraceFilter,
  { userId, perTrace }: FilterOptions,
): Promise<Sql[]> {
  const findSeries = (where: { id: string } | { source: "api" }) =>
    db.series.findMany({
      where: { teamId, experimentId: null, ...where },
      include: { definition: true, review: true },
    });

  async function anyScore(among: FoundSeries[], condition: ScoreCondition): Promise<Sql> {
    const tests = [sql`FALSE`];
    for (const series of among) {
      const test = await meeting(db, series, condition);
      const isShown = await shownTo(db, series, userId);
      tests.push(sql`(s."seriesId" = ${series.id}::uuid AND ${test} AND ${isShown})`);
    }
    const has = await hasScore(db, sql`(${join(tests, " OR ")})`, perTrace);
    return condition.is === "missing" ? sql`NOT ${has}` : has;
  }

  const conditions: Sql[] = [];
  for (const condition of parseScoreConditions(score))
    conditions.push(await anyScore(await findSeries({ id: condition.seriesId }), condition));
  if (feedback) {
    const is = ({ positive: "pass", negative: "fail", any: "graded", none: "missing" } as const)[feedback];
    conditions.push(await anyScore(await findSeries({ source: "api" }), { seriesId: "", is }));
  }
  return conditions;
}

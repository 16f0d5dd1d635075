import sql from "sql-template-tag";
import { NIL } from "uuid";
import { invalid } from "@/lib/core/errors";
import type { Feedback } from "@/lib/core/production/feedback";
import { completeDefinition } from "@/lib/core/score/definition";
import { storable } from "@/lib/core/values/text";
import { cachedMasker, maskFeedback } from "@/lib/engine/masks/mask-records";
import type { Database, Db, PostedScore } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { definitionColumns, ensureDefinition, findDefinition } from "../evaluators/definitions";
import { query } from "../query";
import { pendingScore } from "../scores/pending-score";
import { postedSeries } from "../scores/post-score";
import { scoreOfPosted } from "../scores/score-of-posted";
import { noteNewScores } from "../traces/note-changes";
import { findMasks } from "../traces/team-masks";
import { traceRowId } from "../traces/trace-id";

/** An app that puts an id in each name would otherwise fill every list of scores. */
const MOST_NAMES = 100;

/** For one trace and one name. */
const MOST_REFERENCES = 100;

const PER_TRANSACTION = 100;

type Posted = Omit<PostedScore, "createdAt"> & { otelId: string };

const typeOf = (value: Feedback["value"]) =>
  typeof value === "boolean" ? "boolean" : typeof value === "number" ? "decimal" : "text";

/** The id of the series for feedback of this name and type, made if there is none. */
async function feedbackSeries(db: Database, teamId: string, { name, value }: Feedback): Promise<string> {
  const definition = completeDefinition({ name, type: typeOf(value) });
  const ofTraces = { teamId, experimentId: null, isPosted: true };
  const known = await db.series.findFirst({
    where: { ...ofTraces, definition: definitionColumns(teamId, definition) },
  });
  if (known) return known.id;

  return db.$transaction(async (tx) => {
    const definitionId = await ensureDefinition(tx, teamId, definition);
    const { id } = await postedSeries(tx, await findDefinition(tx, teamId, definitionId), null);
    if ((await tx.series.count({ where: ofTraces })) > MOST_NAMES)
      throw invalid(`A team has at most ${MOST_NAMES} names of feedback. Use one of those.`, "name");
    return id;
  });
}

/** Locks the traces in the order of their ids, makes those that have not come, and gives those that are not erased. */
async function lockTraces(tx: Db, teamId: string, posted: Posted[]): Promise<Set<string>> {
  const rows = await query<{ id: string }>(
    tx,
    sql`INSERT INTO "ProductionTrace" AS t (id, "teamId", "otelId", "startedAt", "receivedAt")
      SELECT DISTINCT id, ${teamId}::uuid, "otelId", now(), now()
      FROM unnest(${posted.map(({ outputId }) => outputId)}::uuid[], ${posted.map(({ otelId }) => otelId)}::text[]) given (id, "otelId")
      ORDER BY id
      ON CONFLICT (id) DO UPDATE SET "spanCount" = t."spanCount" WHERE t."erasedAt" IS NULL
      RETURNING id`,
  );
  return new Set(rows.map(({ id }) => id));
}

async function storePosted(tx: Db, teamId: string, given: Posted[]): Promise<void> {
  const open = await lockTraces(tx, teamId, given);
  const posted = given.filter(({ outputId }) => open.has(outputId));
  await query(
    tx,
    sql`INSERT INTO "PostedScore" ("teamId", "seriesId", "outputId", "authorId", reference, number, choice, comment)
      SELECT "teamId", "seriesId", "outputId", "authorId", reference, number, choice, comment
      FROM json_populate_recordset(NULL::"PostedScore", ${JSON.stringify(posted)}::text::json)
      ON CONFLICT ("outputId", "seriesId", "authorId", reference)
      DO UPDATE SET number = excluded.number, choice = excluded.choice, comment = excluded.comment`,
  );

  const stored = await tx.postedScore.findMany({
    where: { outputId: { in: [...open] }, seriesId: { in: posted.map(({ seriesId }) => seriesId) } },
    orderBy: [{ createdAt: "asc" }, { reference: "asc" }],
  });
  const places = new Map(posted.map((one) => [one.outputId + one.seriesId, one]));
  const scores = [...places.values()].map(({ outputId, seriesId }) => {
    const all = stored.filter((one) => one.outputId === outputId && one.seriesId === seriesId);
    if (all.length > MOST_REFERENCES)
      throw invalid(`A trace takes at most ${MOST_REFERENCES} references for one name.`, "reference");
    return {
      ...pendingScore({ teamId, seriesId, attemptId: null, traceId: outputId }),
      ...scoreOfPosted(all),
    };
  });
  await query(
    tx,
    sql`INSERT INTO "Score" SELECT * FROM json_populate_recordset(NULL::"Score", ${JSON.stringify(scores)}::text::json)
      ON CONFLICT ("traceId", "seriesId") WHERE "traceId" IS NOT NULL
      DO UPDATE SET number = excluded.number, ratings = excluded.ratings, choice = excluded.choice, comment = excluded.comment`,
  );
  await noteNewScores(tx, teamId, scores);
}

/**
 * Stores users' feedback as `api` scores, also for a trace that has not come yet. Feedback with the same trace, name
 * and reference is replaced, so it is safe to repeat. An erased trace takes none.
 */
export async function storeFeedback(db: Database, teamId: string, feedback: Feedback[]): Promise<void> {
  const seriesIds = new Map<string, string>();
  const latest = new Map<string, Posted>();
  const masks = await findMasks(db, teamId);
  const masker = masks && cachedMasker(masks);
  for (const item of masker ? feedback.map((given) => maskFeedback(given, masker)) : feedback) {
    const { traceId: otelId, name, value, comment } = item;
    const seriesKey = `${typeOf(value)} ${name}`;
    const seriesId = seriesIds.get(seriesKey) ?? (await feedbackSeries(db, teamId, item));
    seriesIds.set(seriesKey, seriesId);

    const reference = item.reference ?? "";
    latest.set(otelId + seriesId + reference, {
      teamId,
      seriesId,
      otelId,
      outputId: traceRowId(teamId, otelId),
      authorId: NIL,
      reference,
      number: typeof value === "string" ? null : Number(value),
      choice: typeof value === "string" ? storable(value) : null,
      comment: comment ? storable(comment) : null,
    });
  }

  for (const chunk of chunksOf([...latest.values()], PER_TRANSACTION))
    await db.$transaction((tx) => storePosted(tx, teamId, chunk));
}

import sql, { type Sql } from "sql-template-tag";
import { ERASED } from "@/lib/core/erasure/erased";
import type { Target } from "@/lib/core/score/target";
import { capBlocks, type Cap } from "@/lib/core/spend/spend";
import { parseTrace } from "@/lib/core/trace/parse";
import { parseJson } from "@/lib/core/values/json";
import type { RecentSamples } from "@/lib/engine/recent-samples";
import type { AttemptTask, Commit, GradingTask } from "@/lib/engine/store";
import type { Recording } from "@/lib/files/recorded";
import type { Attempt, Db } from "@/lib/platform/database/client";
import { withSamples } from "../attempts/load-samples";
import { caseOf, type StoredCase } from "../datasets/revisions";
import { query } from "../query";
import { isErasedSql } from "../scores/erased-targets";
import type { Run } from "./take-over";

// The caller holds the experiment's lock, so no other run can be claiming the same rows.

export type Claimed = StoredCase &
  Pick<Attempt, "id" | "position" | "repetition"> &
  Record<"record" | "earlier", string | null>;

/** The statement that claims the first `count` queued attempts which meet the condition. */
export function claimAttemptsSql({ experiment, key }: Run, count: number, condition: Sql): Sql {
  const { uploadId } = experiment.snapshot;
  const record = uploadId
    ? sql`(SELECT record FROM "RecordedOutput" o
        WHERE o."uploadId" = ${uploadId}::uuid AND o."caseId" = r."caseId" AND o.repetition = a.repetition)`
    : sql`NULL::text`;

  return sql`
    UPDATE "Attempt" a SET status = 'invoking', "runKey" = ${key}::uuid
    FROM "CaseRevision" r
    WHERE r.id = a."revisionId" AND a.id = ANY(ARRAY(
      SELECT id FROM "Attempt" WHERE "experimentId" = ${experiment.id}::uuid AND status = 'queued' AND ${condition}
      ORDER BY position, repetition LIMIT ${count}))
    RETURNING a.id, a.position, a.repetition, r."caseId", r.input, r.expected, r.metadata, r.spec, ${record} AS record,
      (SELECT trace FROM "AttemptBody" WHERE "attemptId" = a.id) AS earlier`;
}

export function tasksOf(rows: Claimed[]): AttemptTask[] {
  return rows
    .toSorted((a, b) => a.position - b.position || a.repetition - b.repetition)
    .map((row) => ({
      attemptId: row.id,
      case: caseOf(row),
      earlier: row.earlier === null ? undefined : parseTrace(row.earlier),
      recording: row.record === null ? undefined : (parseJson(row.record) as Recording),
    }));
}

/** Claims one given attempt, or returns undefined if it is not queued. */
export async function claimAttempt(
  tx: Db,
  run: Run,
  { id, position }: Attempt,
): Promise<AttemptTask | undefined> {
  const condition = sql`position = ${position} AND id = ${id}::uuid`;
  return tasksOf(await query<Claimed>(tx, claimAttemptsSql(run, 1, condition)))[0];
}

export type ClaimedScore = Target & { scoreId: string; seriesId: string };

interface ClaimOptions {
  /** By default, the scores with the lowest ids go first. */
  newestFirst?: boolean;
  onSkipped?(targets: Target[]): Promise<void>;
  recent?: RecentSamples;
  /** Is called if an output was not among the recent ones. */
  onRead?(): void;
}

/** A series' first pending scores, each with whether its output is erased. */
export const pendingScoresSql = (seriesId: Sql, count: Sql, { newestFirst }: ClaimOptions = {}) => sql`
  SELECT id, "attemptId", "otherAttemptId", ${isErasedSql("pending", "few")} AS "isErased" FROM (
    SELECT * FROM "Score" WHERE "seriesId" = ${seriesId} AND status = 'pending'
    ORDER BY id ${newestFirst ? sql`DESC` : sql`ASC`} LIMIT ${count}) pending`;

/** The statement that claims the scores whose ids the query gives. It gives each `ClaimedScore`. */
export const claimScoresSql = (key: string, ids: Sql) => sql`
  UPDATE "Score" SET status = 'executing', "runKey" = ${key}::uuid, tries = tries + 1
  WHERE id = ANY(ARRAY(${ids})) AND status = 'pending'
  RETURNING id AS "scoreId", "seriesId", "attemptId", "otherAttemptId", "traceId"`;

/** Claims a series' first pending scores. One of an erased output is skipped, and the next takes its place. */
async function claimScores(
  tx: Db,
  key: string,
  seriesId: string,
  count: number,
  options: ClaimOptions,
): Promise<ClaimedScore[]> {
  const rows = await query<ClaimedScore & { isErased: boolean }>(
    tx,
    sql`
    WITH pending AS (${pendingScoresSql(sql`${seriesId}::uuid`, sql`${count}`, options)}),
      claimed AS (${claimScoresSql(key, sql`SELECT id FROM pending`)})
    SELECT claimed.*, "isErased" FROM claimed JOIN pending ON pending.id = "scoreId"`,
  );
  const claimed = rows.flatMap(({ isErased, ...row }) => (isErased ? [] : row));
  if (claimed.length === rows.length) return claimed;

  const skipped = rows.filter(({ isErased }) => isErased);
  await tx.score.updateMany({
    where: { id: { in: skipped.map(({ scoreId }) => scoreId) } },
    data: { status: "skipped", comment: ERASED, runKey: null, tries: { decrement: 1 } },
  });
  await options.onSkipped?.(skipped);
  return [...claimed, ...(await claimScores(tx, key, seriesId, skipped.length, options))];
}

/** Of attempts or of production traces. Once a cap is reached, it claims only those that call nothing. */
export async function claimGradings(
  tx: Db,
  { key }: Pick<Run, "key">,
  wanted: Commit["wanted"]["gradings"],
  cap: Cap | null,
  options: ClaimOptions = {},
): Promise<(ClaimedScore & GradingTask)[]> {
  const claimed: ClaimedScore[] = [];
  for (const { seriesId, count } of wanted.filter(({ count }) => count > 0)) {
    const paid = { seriesId, evaluatorVersion: { connectionId: { not: null } } };
    if (capBlocks(cap, "grading") && (await tx.gradingPass.findFirst({ where: paid }))) continue;

    claimed.push(...(await claimScores(tx, key, seriesId, count, options)));
  }

  const samples =
    options.recent?.take(
      claimed.map(({ attemptId, otherAttemptId }) => (otherAttemptId ? null : attemptId)),
    ) ?? [];
  const unread = claimed.filter((_, index) => !samples[index]);
  const atHand = claimed.flatMap((score, index) =>
    samples[index] ? { ...score, sample: samples[index] } : [],
  );
  if (unread.length > 0) options.onRead?.();
  return [...(await withSamples(tx, unread)), ...atHand];
}

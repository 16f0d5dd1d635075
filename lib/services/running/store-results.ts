import sql, { type Sql } from "sql-template-tag";
import { isTruncated, statusOfFailure } from "@/lib/core/experiment/attempts";
import type { Grade } from "@/lib/core/score/scores";
import { contextToStore } from "@/lib/core/trace/context";
import { stringifyJson } from "@/lib/core/values/json";
import { previewValue } from "@/lib/core/values/shown";
import { preview, storable } from "@/lib/core/values/text";
import { usedBy } from "@/lib/engine/calls/charge";
import type { Invoked } from "@/lib/engine/restorable-secrets";
import type { FinishedAttempt, FinishedGrading } from "@/lib/engine/store";
import type { AttemptBody, Db, Score } from "@/lib/platform/database/client";
import { insertBodiesSql } from "../attempts/body-rows";
import { sealHidden } from "../attempts/sealed-secrets";
import { query } from "../query";
import { pendingScore } from "../scores/pending-score";
import { recordCalls, recordCallsSql, type NewCall } from "../spend/record-calls";
import type { Run } from "./take-over";

// A row accepts a result only while it still carries this run's key, and accepting clears the key. So a commit is
// safe to repeat, and a run that was presumed dead can still store the answers that it paid for.
// Of a result whose output was erased while it was in flight, only the cost is kept.

/** Gives the ids of those that were taken, as `storeGradings` does. */
export async function storeAttempts(tx: Db, run: Run, finished: FinishedAttempt[]): Promise<string[]> {
  if (finished.length === 0) return [];
  const calls = recordCallsSql(callsOfAttempts(run, finished), sql`"attemptId" = ANY(ARRAY(TABLE taken))`);
  const taken = await query<{ id: string }>(
    tx,
    sql`WITH ${storeAttemptsSql(run, finished, sql`true`)}, ${calls} TABLE taken`,
  );
  return taken.map(({ id }) => id);
}

export function callsOfAttempts({ experiment }: Run, finished: FinishedAttempt[]): NewCall[] {
  const { id: experimentId, teamId } = experiment;
  const calls: NewCall[] = [];
  for (const { attemptId, result } of finished) {
    for (const charge of result.userCharges ?? [])
      calls.push({ teamId, experimentId, attemptId, purpose: "simulation", ...charge });
    for (const charge of result.status === "returned" ? [] : result.charges)
      calls.push({ teamId, experimentId, attemptId, purpose: "generation", ...charge });
  }
  return calls;
}

/** `WITH` clauses that store finished attempts but for their calls, if the condition holds. `taken` has their ids. */
export function storeAttemptsSql(run: Run, finished: FinishedAttempt[], condition: Sql): Sql {
  const { teamId } = run.experiment;

  const bodies: AttemptBody[] = [];
  const scores: Score[] = [];
  for (const { attemptId, result, scores: grades } of finished) {
    if (result.status === "returned") continue;

    bodies.push({ attemptId, teamId, ...bodyColumns(result), sealedSecrets: sealHidden(result.hiddenTexts) });
    for (const { seriesId, grade } of grades) {
      scores.push({
        ...pendingScore({ teamId, seriesId, attemptId }),
        tries: grade ? 1 : 0,
        ...gradeColumns(grade),
      });
    }
  }

  const isKept = sql`"attemptId" = ANY(ARRAY(SELECT id FROM answered WHERE "erasedAt" IS NULL))`;
  return sql`
    answered AS (
      UPDATE "Attempt" a
      SET status = CASE WHEN a."erasedAt" IS NULL THEN r.status ELSE a.status END, "runKey" = NULL,
          "errorCode" = CASE WHEN a."erasedAt" IS NULL THEN r."errorCode" ELSE a."errorCode" END, "latencyMs" = r."latencyMs",
          "inputTokens" = r."inputTokens", "outputTokens" = r."outputTokens", "costUsd" = r."costUsd", truncated = r.truncated
      FROM json_populate_recordset(NULL::"Attempt", ${JSON.stringify(finished.map(attemptColumns))}::text::json) r
      WHERE a.id = r.id AND a.id = ANY(${finished.map(({ attemptId }) => attemptId)}::uuid[]) AND a."runKey" = ${run.key}::uuid
        AND ${condition}
      RETURNING a.id, a."erasedAt"
    ), taken AS (SELECT id FROM answered), bodies AS (
      ${insertBodiesSql(bodies)} WHERE ${isKept}
      ON CONFLICT ("attemptId") DO UPDATE
      SET output = excluded.output, preview = excluded.preview, context = excluded.context, trace = excluded.trace, error = excluded.error,
          "sealedSecrets" = excluded."sealedSecrets"
    ), scores AS (
      INSERT INTO "Score" SELECT * FROM json_populate_recordset(NULL::"Score", ${JSON.stringify(scores)}::text::json)
      WHERE ${isKept}
      ON CONFLICT DO NOTHING
    )`;
}

type Owner = Pick<Score, "id" | "teamId" | "attemptId">;

/** The statement that stores finished gradings but for their calls, if the condition holds. It gives each `Owner`. */
export function storeGradingsSql(key: string, finished: FinishedGrading[], condition: Sql): Sql {
  const rows = finished.map(({ scoreId, result }) => ({
    id: scoreId,
    // The try that the claim counted is taken back if nothing was sent.
    tries: Number(result.status === "returned" && !result.wasRefused),
    ...gradeColumns(result.status === "completed" ? result.grade : null),
    isReused: result.status === "completed" ? result.isReused : undefined,
  }));
  return sql`
    UPDATE "Score" s
    SET (status, number, choice, comment) = (
          SELECT r.status, r.number, r.choice, r.comment WHERE s.status <> 'skipped'
          UNION ALL SELECT s.status, s.number, s.choice, s.comment WHERE s.status = 'skipped'),
        "runKey" = NULL, tries = s.tries - r.tries, "isReused" = r."isReused"
    FROM json_populate_recordset(NULL::"Score", ${JSON.stringify(rows)}::text::json) r
    WHERE s.id = r.id AND s.id = ANY(${rows.map(({ id }) => id)}::uuid[]) AND s."runKey" = ${key}::uuid AND ${condition}
    RETURNING s.id, s."teamId", s."attemptId"`;
}

/** The calls of the gradings whose scores are among `owners`, each charged to its score's attempt. */
export function callsOfGradings(run: Partial<Run>, finished: FinishedGrading[], owners: Owner[]): NewCall[] {
  return finished.flatMap(({ scoreId, result }) => {
    if (result.status !== "completed" || result.charges.length === 0) return [];
    const score = owners.find(({ id }) => id === scoreId);
    if (!score) return [];
    const owner = { teamId: score.teamId, experimentId: run.experiment?.id, attemptId: score.attemptId };
    return result.charges.map((charge): NewCall => ({ ...owner, purpose: "grading", ...charge }));
  });
}

/** A run that grades production traces has no experiment. */
export async function storeGradings(
  tx: Db,
  run: Partial<Run> & Pick<Run, "key">,
  finished: FinishedGrading[],
): Promise<string[]> {
  if (finished.length === 0) return [];
  const taken = await query<Owner>(tx, storeGradingsSql(run.key, finished, sql`true`));
  await recordCalls(tx, callsOfGradings(run, finished, taken));
  return taken.map(({ id }) => id);
}

function attemptColumns({ attemptId: id, result }: FinishedAttempt) {
  if (result.status === "returned")
    return { id, status: "queued", errorCode: result.wasRefused && "request_rejected", truncated: false };

  const { answer, trace, latencyMs } = result;
  const outcome =
    "failure" in answer
      ? { status: statusOfFailure(answer.failure), errorCode: answer.failure.code }
      : { status: "succeeded" };
  return { id, ...outcome, latencyMs, ...usedBy(result), truncated: isTruncated({ ...outcome, trace }) };
}

export function bodyColumns({
  answer,
  trace: packed,
}: Pick<Invoked, "answer" | "trace">): Omit<AttemptBody, "attemptId" | "teamId" | "sealedSecrets"> {
  const trace = JSON.stringify(packed);
  if ("failure" in answer) {
    const { message } = answer.failure;
    return { trace, output: null, context: null, preview: preview(message), error: storable(message) };
  }

  return {
    trace,
    output: stringifyJson(answer.output),
    context: contextToStore(answer.context, packed) ?? null,
    preview: previewValue(answer.output),
    error: null,
  };
}

export function gradeColumns(grade: Grade | null): Pick<Score, "status" | "number" | "choice" | "comment"> {
  return {
    status: grade?.status ?? "pending",
    number: grade?.status === "graded" ? grade.value : null,
    choice: (grade?.status === "graded" && grade.choice) || null,
    comment: grade?.comment ? storable(grade.comment) : null,
  };
}

import sql, { type Sql } from "sql-template-tag";
import type { Attempt, AttemptBody, Db, Experiment, Score } from "@/lib/platform/database/client";
import { positionsOfCases } from "../datasets/detached-revisions";
import type { StoredCase } from "../datasets/revisions";
import { query } from "../query";

type WholeAttempt = Attempt & StoredCase & Pick<AttemptBody, "output" | "error"> & { scores: Score[] };

/**
 * Attempts with their cases, outputs and scores. It is for exports, where Prisma's `include` takes several times as
 * long.
 */
async function readWhere(db: Db, condition: Sql): Promise<WholeAttempt[]> {
  const rows = await query<{ row: string }>(
    db,
    sql`
    SELECT row_to_json(whole)::text AS row FROM (
      SELECT a.*, r."caseId", r.input, r.expected, r.metadata, r.spec, b.output, b.error,
        (SELECT coalesce(json_agg(s), '[]') FROM "Score" s WHERE s."attemptId" = a.id) AS scores
      FROM "Attempt" a JOIN "CaseRevision" r ON r.id = a."revisionId" LEFT JOIN "AttemptBody" b ON b."attemptId" = a.id
      WHERE ${condition}) whole`,
  );
  return rows.map(({ row }) => JSON.parse(row) as WholeAttempt);
}

export async function readAttempts(db: Db, ids: string[]): Promise<Map<string, WholeAttempt>> {
  const attempts = await readWhere(db, sql`a.id = ANY(${ids}::uuid[])`);
  return new Map(attempts.map((attempt) => [attempt.id, attempt]));
}

/** Each case's attempts are in the order of their repetitions. */
export async function readAttemptsOfCases(
  db: Db,
  experiment: Experiment,
  caseIds: string[],
): Promise<WholeAttempt[]> {
  const positions = positionsOfCases(experiment, caseIds);
  const attempts = await readWhere(
    db,
    sql`a."experimentId" = ${experiment.id}::uuid AND a.position = ANY(ARRAY(${positions}))`,
  );
  return attempts.sort((a, b) => a.repetition - b.repetition);
}

import sql, { type Sql } from "sql-template-tag";
import { ROLES, type Role } from "@/lib/core/people/permissions";
import { sum } from "@/lib/core/stats/moments";
import type { Commit } from "@/lib/engine/store";
import { lockExperimentSql } from "../experiments/find-experiment";
import { frequentQuery } from "../query";
import { wouldReachCapSql } from "../spend/caps";
import { recordCallsSql } from "../spend/record-calls";
import {
  claimAttemptsSql,
  claimScoresSql,
  pendingScoresSql,
  type Claimed,
  type ClaimedScore,
} from "./claim-work";
import { mayRun } from "./starter";
import { callsOfAttempts, callsOfGradings, storeAttemptsSql, storeGradingsSql } from "./store-results";
import type { Run } from "./take-over";

interface Known {
  /** A condition on the attempts that may be claimed. */
  whichAttempts: Sql;
  /** The attempts whose outputs need not be read to be graded. */
  atHand: string[];
}

interface Committed {
  /** The ids of the attempts that were stored. */
  taken: string[];
  attempts: Claimed[];
  scores: ClaimedScore[];
}

/**
 * Stores results and claims more work in one statement, so that the database works while this process makes calls.
 * It cannot claim the gradings of the attempts that it stores. If the run is stopped, taken over, no longer allowed,
 * at a cap, or about to grade an output that is erased or not at hand, it does nothing and returns null.
 */
export async function fastCommit(
  run: Run,
  { attempts, gradings, wanted }: Commit,
  { whichAttempts, atHand }: Known,
): Promise<Committed | null> {
  const { id, teamId } = run.experiment;
  const roles = (Object.keys(ROLES) as Role[]).filter((role) => mayRun(role, run.experiment));
  const owners = gradings.map(({ scoreId, attemptId = null }) => ({ id: scoreId, teamId, attemptId }));
  const calls = [...callsOfAttempts(run, attempts), ...callsOfGradings(run, gradings, owners)];
  const usd = sum(calls.map(({ costUsd, estimatedUsd }) => (costUsd ?? 0) + (estimatedUsd ?? 0)));

  const mayCommit = sql`EXISTS (TABLE allowed)`;
  const isStored = sql`"attemptId" = ANY(
    CASE purpose WHEN 'grading' THEN ARRAY(SELECT "attemptId" FROM graded) ELSE ARRAY(TABLE taken) END)`;
  const [row] = await frequentQuery<{ committed: Committed }>(
    sql`
      WITH locked AS MATERIALIZED (${lockExperimentSql(id)}), pending AS (
        SELECT first.* FROM json_to_recordset(${JSON.stringify(wanted.gradings)}::text::json) wanted ("seriesId" uuid, count int),
          LATERAL (${pendingScoresSql(sql`wanted."seriesId"`, sql`wanted.count`)}) first
      ), allowed AS (
        SELECT FROM locked
        WHERE "runKey" = ${run.key}::uuid AND NOT stopped AND "starterRole" = ANY(${roles}::text[])
          AND NOT ("hasCap" AND ${wouldReachCapSql(teamId, usd)})
          AND NOT EXISTS (SELECT FROM pending WHERE "isErased" OR "otherAttemptId" IS NOT NULL OR "attemptId" <> ALL(${atHand}::uuid[]))
      ), ${storeAttemptsSql(run, attempts, mayCommit)},
      graded AS (${storeGradingsSql(run.key, gradings, mayCommit)}), ${recordCallsSql(calls, isStored)},
      attempts AS (${claimAttemptsSql(run, wanted.attempts, sql`${whichAttempts} AND ${mayCommit}`)}),
      claimed AS (${claimScoresSql(run.key, sql`SELECT id FROM pending WHERE ${mayCommit}`)})
      SELECT json_build_object(
        'taken', ARRAY(TABLE taken),
        'attempts', ARRAY(SELECT attempts FROM attempts),
        'scores', ARRAY(SELECT claimed FROM claimed)) AS committed
      FROM allowed`,
  );
  return row?.committed ?? null;
}

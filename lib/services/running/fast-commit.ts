import sql, { type Sql } from "sql-template-tag";
import { ROLES, type Role } from "@/lib/core/people/permissions";
import type { FinishedAttempt } from "@/lib/engine/store";
import { lockExperimentSql } from "../experiments/find-experiment";
import { frequentQuery } from "../query";
import { claimAttemptsSql, type Claimed } from "./claim-work";
import { mayRun } from "./starter";
import { storeAttemptsSql } from "./store-results";
import type { Run } from "./take-over";

/**
 * Stores attempts and claims more in one statement, so that the database works while this process makes calls.
 * The same steps as a transaction take a quarter more CPU time, however slow the provider is.
 * If the run is stopped, taken over, no longer allowed or under a cap, this does nothing and returns null.
 */
export async function fastCommit(
  run: Run,
  finished: FinishedAttempt[],
  count: number,
  which: Sql,
): Promise<Claimed[] | null> {
  const roles = (Object.keys(ROLES) as Role[]).filter((role) => mayRun(role, run.experiment));
  const mayCommit = sql`EXISTS (TABLE allowed)`;
  const [row] = await frequentQuery<{ claimed: string }>(
    sql`
      WITH locked AS MATERIALIZED (${lockExperimentSql(run.experiment.id)}), allowed AS (
        SELECT FROM locked
        WHERE "runKey" = ${run.key}::uuid AND NOT stopped AND NOT "hasCap" AND "starterRole" = ANY(${roles}::text[])
      ), ${storeAttemptsSql(run, finished, mayCommit)},
      claimed AS (${claimAttemptsSql(run, count, sql`${which} AND ${mayCommit}`)})
      SELECT (SELECT coalesce(json_agg(claimed), '[]') FROM claimed)::text AS claimed FROM allowed`,
  );
  return row ? (JSON.parse(row.claimed) as Claimed[]) : null;
}

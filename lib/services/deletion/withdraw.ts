import sql, { raw, type Sql } from "sql-template-tag";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { idsInExamplesSql, withoutExamples } from "../evaluators/stored-examples";
import { admitTheRest } from "../experiments/early-stops";
import { query } from "../query";
import { launchesOnSql, passesAgainst, testsOnSql, unusedUploads, type Scope } from "./scope";

/**
 * Marks the scope as deleted, stops its work, and removes what points at it from elsewhere. From then on no page
 * leads to it, and `purgeDeleted` can remove its rows a chunk at a time. The caller holds the team's lock.
 */
export async function withdraw(tx: Db, teamId: string, scope: Scope): Promise<void> {
  const { datasetIds, experimentIds, reviewIds } = scope;
  const uploadIds = (await unusedUploads(tx, teamId, scope)).map(({ id }) => id);
  const ofTeam = sql`"teamId" = ${teamId}::uuid`;
  const datasets = sql`ANY(${datasetIds}::uuid[])`;
  const experiments = sql`ANY(${experimentIds}::uuid[])`;
  const marks = sql`"deletedAt" = now(), "archivedAt" = now()`;

  const statements: Sql[] = [
    sql`UPDATE "Review" SET ${marks} WHERE id = ANY(${reviewIds}::uuid[])`,
    sql`UPDATE "Experiment" SET ${marks}, "cancelledAt" = now() WHERE id = ${experiments}`,
    // The name is freed at once, so that a suite of that name gets a new dataset.
    sql`UPDATE "Dataset" SET ${marks}, name = id::text, "stagingKey" = NULL WHERE id = ${datasets}`,
    sql`UPDATE "Upload" SET "deletedAt" = now() WHERE id = ANY(${uploadIds}::uuid[])`,
    sql`UPDATE "Dataset" SET "baselineId" = NULL WHERE ${ofTeam} AND "baselineId" = ${experiments}`,
    sql`DELETE FROM "Decision" WHERE ${ofTeam} AND "experimentIds" && ${experimentIds}::uuid[]`,
    sql`DELETE FROM "Comment" WHERE ${ofTeam} AND ("experimentIds" && ${experimentIds}::uuid[] OR "datasetId" = ${datasets})`,
    sql`DELETE FROM "EvaluatorRule" WHERE "datasetId" = ${datasets}`,
    sql`
      WITH tests AS (DELETE FROM "SampleTest" t WHERE ${ofTeam} AND ${testsOnSql(scope)} RETURNING id)
      DELETE FROM "SampleResult" WHERE "testId" IN (TABLE tests)`,
    sql`DELETE FROM "LaunchTemplateVersion" v WHERE ${ofTeam} AND ${launchesOnSql(datasetIds)}`,
  ];
  for (const statement of statements) await query(tx, statement);

  const emptied = { teamId, versions: { none: {} } };
  const templates = await tx.launchTemplate.findMany({ where: emptied, select: { id: true } });
  await tx.launchTemplate.deleteMany({ where: emptied });
  const slices = await tx.slice.findMany({ where: { datasetId: { in: datasetIds } }, select: { id: true } });

  await dropExamples(tx, teamId, experimentIds);
  await leaveGroups(tx, experimentIds);
  await leaveEarlyStops(tx, teamId, experimentIds);
  await dropPairwisePasses(tx, teamId, scope);
  const others = [...templates, ...slices].map(({ id }) => id);
  await forgetIds(tx, teamId, [...datasetIds, ...experimentIds, ...reviewIds, ...uploadIds, ...others]);
}

async function dropExamples(tx: Db, teamId: string, experimentIds: string[]): Promise<void> {
  for (const [table, column] of [
    ["EvaluatorVersion", "config"],
    ["SampleTest", "draft"],
  ] as const) {
    const rows = await query<{ id: string; json: string; attemptIds: string[] }>(
      tx,
      sql`
      SELECT t.id, t.${raw(column)} AS json, array_agg(a.id::text) AS "attemptIds"
      FROM ${raw(`"${table}"`)} t, LATERAL (${idsInExamplesSql(column)}) named, "Attempt" a
      WHERE t."teamId" = ${teamId}::uuid AND a.id = named.id AND a."experimentId" = ANY(${experimentIds}::uuid[]) GROUP BY t.id`,
    );
    for (const { id, json, attemptIds } of rows) {
      const left = withoutExamples(json, ({ from = [] }) => from.some((other) => attemptIds.includes(other)));
      await query(tx, sql`UPDATE ${raw(`"${table}"`)} SET ${raw(column)} = ${left} WHERE id = ${id}::uuid`);
    }
  }
}

/** A group ends once it has lost its baseline or has nothing left to compare. */
async function leaveGroups(tx: Db, experimentIds: string[]): Promise<void> {
  const leaves = sql`id = ANY(${experimentIds}::uuid[])`;
  const groups = await query<{ id: string }>(
    tx,
    sql`
    SELECT "groupId" AS id FROM "Experiment" WHERE "groupId" IN (SELECT "groupId" FROM "Experiment" WHERE ${leaves})
    GROUP BY 1 HAVING count(*) FILTER (WHERE NOT ${leaves}) < 2 OR bool_or(${leaves} AND "groupPosition" = 0)`,
  );
  const ended = sql`ANY(${groups.map(({ id }) => id)}::uuid[])`;
  await query(tx, sql`UPDATE "Experiment" SET "groupId" = NULL WHERE ${leaves} OR "groupId" = ${ended}`);
  await query(tx, sql`DELETE FROM "ExperimentGroup" WHERE id = ${ended}`);
}

/** The experiments that are left have lost what they were compared with, so they take no more looks. */
async function leaveEarlyStops(tx: Db, teamId: string, experimentIds: string[]): Promise<void> {
  const leaves = { in: experimentIds };
  const stops = await tx.earlyStop.findMany({
    where: { teamId, OR: [{ baselineId: leaves }, { experiments: { some: { id: leaves } } }] },
  });
  for (const { id, state } of stops) {
    if (state === "looking") await admitTheRest(tx, id);
    await tx.earlyStop.update({ where: { id }, data: { state: "decided", baselineId: null, gate: null } });
    await tx.earlyStop.deleteMany({ where: { id, experiments: { every: { deletedAt: { not: null } } } } });
  }
}

/** A series with no pass is shown nowhere, and is purged. Its experiment's next run counts its figures afresh. */
async function dropPairwisePasses(tx: Db, teamId: string, scope: Scope): Promise<void> {
  for (const { id, experimentId } of await passesAgainst(tx, teamId, scope)) {
    await tx.experiment.update({ where: { id: experimentId }, data: { runKey: null, digest: null } });
    await tx.gradingPass.delete({ where: { id } });
    await runtime().queue.send("experiment", experimentId, tx);
  }
}

/** A bundle or a request that made one of these then makes a new one, in place of answering with an id that is gone. */
export async function forgetIds(tx: Db, teamId: string, ids: string[]): Promise<void> {
  await query(
    tx,
    sql`DELETE FROM "BundleLink" WHERE "teamId" = ${teamId}::uuid AND "resourceId" = ANY(${ids}::uuid[])`,
  );
  await query(
    tx,
    sql`
    DELETE FROM "Receipt" WHERE "teamId" = ${teamId}::uuid
      AND EXISTS (SELECT FROM unnest(key || string_to_array(reply, '"')) word WHERE word IN (SELECT unnest(${ids}::text[])))`,
  );
}

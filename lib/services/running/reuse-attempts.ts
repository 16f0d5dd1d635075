import sql from "sql-template-tag";
import { whyNotReusable } from "@/lib/core/agent/reuse";
import type { Database } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { configOf } from "../agents/snapshots";
import { findSources, MADE_AT_SQL, reusableAttemptSql } from "../attempts/reusable-attempts";
import { chunksOf } from "../chunks";
import { lockExperiment } from "../experiments/find-experiment";
import { query } from "../query";
import type { Run } from "./take-over";

const PER_TRANSACTION = 200;

/** Copies an earlier attempt into each queued one that has a match, and leaves its scores to be given. */
export async function reuseAttempts(db: Database, { experiment, key }: Run): Promise<void> {
  const { id, snapshot, series, reuses } = experiment;
  if (!reuses || snapshot.uploadId || whyNotReusable(configOf(snapshot))) return;
  const sourceIds = await findSources(db, experiment);
  if (sourceIds.length === 0) return;

  const seriesIds = series.flatMap(({ id, pass }) => (pass && !pass.baselineId ? id : []));
  const queued = await db.attempt.findMany({
    where: { experimentId: id, status: "queued" },
    select: { id: true },
  });
  for (const chunk of chunksOf(queued, PER_TRANSACTION)) {
    await yieldToRequests();
    const mayGoOn = await db.$transaction(async (tx) => {
      const { runKey, stopped } = await lockExperiment(tx, id);
      if (runKey !== key || stopped) return false;
      await query(
        tx,
        sql`
        WITH found AS MATERIALIZED (
          SELECT a.id, source."latencyMs", source."inputTokens", source."outputTokens", source."costUsd", source.truncated,
            ${MADE_AT_SQL} AS "madeAt", body.*
          FROM "Attempt" a, LATERAL (SELECT * FROM "CaseRevision" WHERE id = a."revisionId" OFFSET 0) r,
            LATERAL (${reusableAttemptSql(sourceIds, sql`a.repetition`)}) source,
            LATERAL (SELECT * FROM "AttemptBody" WHERE "attemptId" = source.id OFFSET 0) body
          WHERE a.id = ANY(${chunk.map((attempt) => attempt.id)}::uuid[]) AND a.status = 'queued' AND r."erasedAt" IS NULL
            AND NOT EXISTS (SELECT FROM "AttemptBody" WHERE "attemptId" = a.id)
        ), attempts AS (
          UPDATE "Attempt" a
          SET status = 'succeeded', "errorCode" = NULL, "reusedFrom" = f."madeAt", "latencyMs" = f."latencyMs",
            "inputTokens" = f."inputTokens", "outputTokens" = f."outputTokens", "costUsd" = f."costUsd", truncated = f.truncated
          FROM found f WHERE a.id = f.id AND a.id = ANY(ARRAY(SELECT id FROM found))
        ), bodies AS (
          INSERT INTO "AttemptBody" ("attemptId", "teamId", output, preview, context, trace, "sealedSecrets")
          SELECT id, "teamId", output, preview, context, trace, "sealedSecrets" FROM found
        )
        INSERT INTO "Score" (id, "teamId", "seriesId", "attemptId", status, tries)
        SELECT gen_random_uuid(), f."teamId", series, f.id, 'pending', 0 FROM found f, unnest(${seriesIds}::uuid[]) series
        ON CONFLICT DO NOTHING`,
      );
      return true;
    });
    if (!mayGoOn) return;
  }
}

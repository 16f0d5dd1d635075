// Erases traces and attempts, with the reasons, labels and files that belong to them. Their figures stay.
import sql, { type Sql } from "sql-template-tag";
import { ERASED } from "@/lib/core/erasure/erased";
import type { Database, Db } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { ERASED_BODY, skipErasedAttempts } from "../attempts/erased-attempts";
import { chunksOf } from "../chunks";
import { lockExperiment } from "../experiments/find-experiment";
import { query } from "../query";
import { notifyIfFinishedBy } from "../reviews/notify-if-finished";
import { renameErasedSessions } from "./erased-sessions";
import type { Eraser } from "./eraser";
import { anyOf, changesWith, rewriteRows } from "./rewrite-rows";

const PER_TRANSACTION = 200;

/**
 * Skips the gradings that are in flight, whose results are then dropped, and the labels that an open review still
 * waits for. A grading that has not begun is skipped when its turn comes.
 */
async function skipOpenScores(tx: Db, ofOutputs: Sql): Promise<void> {
  const isAwaited = sql`status = 'pending' AND "seriesId" IN (
    SELECT s.id FROM "Series" s JOIN "Review" r ON r.id = s."reviewId" WHERE r."closedAt" IS NULL)`;
  await query(
    tx,
    sql`UPDATE "Score" SET status = 'skipped', comment = ${ERASED} WHERE (${ofOutputs}) AND (status = 'executing' OR ${isAwaited})`,
  );
  // A run that was presumed dead could otherwise still hand in its reason.
  await query(
    tx,
    sql`UPDATE "Score" SET "runKey" = NULL WHERE (${ofOutputs}) AND status = 'errored' AND "runKey" IS NOT NULL`,
  );
}

/** An open review no longer waits for an erased output, which may finish it. Its lock is taken before any other. */
function changeOutputs(db: Database, shownIn: Sql, change: (tx: Db) => Promise<void>): Promise<void> {
  return db.$transaction(async (tx) => {
    const reviews = await query<{ id: string; teamId: string }>(
      tx,
      sql`SELECT id, "teamId" FROM "Review"
        WHERE "closedAt" IS NULL AND id = ANY(ARRAY(SELECT "reviewId" FROM "Scenario" WHERE ${shownIn}))
        ORDER BY id FOR NO KEY UPDATE`,
    );
    await notifyIfFinishedBy(tx, reviews, () => change(tx));
  });
}

/** Takes the rows' ids, and is safe to repeat. The cases that were made from the traces are left. */
export async function eraseTraces(db: Database, eraser: Eraser, ids: string[]): Promise<void> {
  const { teamId } = eraser;
  for (const chunk of chunksOf(ids, PER_TRANSACTION)) {
    await yieldToRequests();
    await changeOutputs(db, sql`"traceId" = ${anyOf(chunk)}`, async (tx) => {
      // Whatever writes to several traces locks them in this order.
      const erased = await query<{ id: string; sessionId: string | null }>(
        tx,
        sql`
        UPDATE "ProductionTrace"
        SET "erasedAt" = coalesce("erasedAt", now()), name = ${ERASED}, "inputPreview" = ${ERASED}, preview = ${ERASED},
            "searchText" = '', "userId" = NULL
        WHERE id = ANY(ARRAY(
          SELECT id FROM "ProductionTrace" WHERE id = ${anyOf(chunk)} AND "teamId" = ${teamId}::uuid ORDER BY id FOR NO KEY UPDATE))
        RETURNING id, "sessionId"`,
      );
      const traceIds = erased.map(({ id }) => id);
      await query(tx, sql`DELETE FROM "SpanBatch" WHERE "traceId" = ${anyOf(traceIds)}`);
      await renameErasedSessions(tx, teamId, [
        ...new Set(erased.flatMap(({ sessionId }) => sessionId ?? [])),
      ]);
      await skipOpenScores(tx, sql`"traceId" = ${anyOf(traceIds)}`);
      await rewriteRows(tx, changesWith(tx, eraser, { traceIds }));
    });
  }
}

/** Takes attempts of one experiment, and is safe to repeat. */
export async function eraseAttempts(db: Database, eraser: Eraser, experimentId: string, ids: string[]) {
  for (const attemptIds of chunksOf(ids, PER_TRANSACTION)) {
    await yieldToRequests();
    const chosen = anyOf(attemptIds);
    const ofAttempts = sql`"attemptId" = ${chosen} OR "otherAttemptId" = ${chosen}`;
    await changeOutputs(db, ofAttempts, async (tx) => {
      const { stopped } = await lockExperiment(tx, experimentId);
      // A run that is under way then stores its calls in flight and starts again, with nothing that it read before.
      await tx.experiment.update({ where: { id: experimentId }, data: { runKey: null } });

      await query(
        tx,
        sql`UPDATE "Attempt" SET "erasedAt" = now() WHERE id = ${chosen} AND "erasedAt" IS NULL`,
      );
      await query(
        tx,
        sql`
        UPDATE "AttemptBody"
        SET output = CASE WHEN output IS NOT NULL THEN ${ERASED_BODY.output} END, error = CASE WHEN error IS NOT NULL THEN ${ERASED} END,
            preview = ${ERASED}, trace = ${ERASED_BODY.trace}, context = NULL, "sealedSecrets" = NULL
        WHERE "attemptId" = ${chosen}`,
      );
      // A stopped experiment keeps its figures until it is resumed.
      await skipErasedAttempts(
        tx,
        experimentId,
        sql`a.id = ${chosen} AND (a.status = 'invoking' OR NOT ${stopped}::boolean)`,
      );
      await skipOpenScores(tx, ofAttempts);
      await rewriteRows(tx, changesWith(tx, eraser, { attemptIds }));
    });
  }
}

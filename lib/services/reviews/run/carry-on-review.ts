import { z } from "zod";
import { AppError, conflict } from "@/lib/core/errors";
import { id } from "@/lib/core/values/schemas";
import type { Db } from "@/lib/platform/database/client";
import { findExperiment } from "../../experiments/find-experiment";
import { onceForKey } from "../../request-key";
import { useCase } from "../../use-case";
import { successorExperiment } from "../create/experiment-sources";
import { findReview, lockOpenReview } from "../find-review";
import { movedAgent } from "./moved-agent";

/**
 * Lets Run work again after the agent's connection has moved. An experiment never changes its snapshot, so the
 * scenarios that have no output go to a new experiment, and the others stay with the snapshot that answered them.
 */
export const carryOnReview = useCase({
  permission: ["review.manage", "evaluation.execute", "agent.test"],
  input: z.strictObject({ reviewId: id, snapshotId: id }),
  async run({ reviewId, snapshotId }, context) {
    const { db, teamId } = context;
    const review = await findReview(context, reviewId);
    const { experimentId } = review;
    const moved = await movedAgent(db, review);
    if (!moved || !experimentId) return;
    if (moved.next?.id !== snapshotId)
      throw new AppError("revision_conflict", "The agent has changed meanwhile. Reload the page to see how.");

    // An experiment has one successor, however many people press at once.
    await onceForKey<null>(context, "carry on", experimentId, {}, async (storeReply) => {
      const earlier = await findExperiment(db, teamId, experimentId);
      const later = await successorExperiment(context, earlier, snapshotId);

      return db.$transaction(async (tx) => {
        await lockOpenReview(tx, reviewId);
        if (await tx.attempt.findFirst({ where: { experimentId: earlier.id, status: "invoking" } }))
          throw conflict("A scenario is still running. Try again once it has ended.");

        await moveScenarios(tx, reviewId, earlier.id, later.id);
        await tx.review.update({ where: { id: reviewId }, data: { experimentId: later.id } });
        await tx.experiment.update({ where: { id: later.id }, data: { archivedAt: null } });
        return storeReply(tx, null);
      });
    });
  },
});

/** Moves the scenarios that have no output, with their empty human scores, to another experiment. */
async function moveScenarios(tx: Db, reviewId: string, fromId: string, toId: string): Promise<void> {
  const series = await tx.series.findMany({
    where: { reviewId, experimentId: fromId },
    orderBy: { position: "asc" },
  });

  for (const [position, { id, teamId, definitionId }] of series.entries()) {
    const copy = await tx.series.create({
      data: { teamId, reviewId, definitionId, position, experimentId: toId, source: "human" },
    });
    await tx.$executeRaw`
      UPDATE "Score" s SET "seriesId" = ${copy.id}::uuid, "attemptId" = later.id
      FROM "Attempt" earlier JOIN "Attempt" later ON later."experimentId" = ${toId}::uuid AND later.position = earlier.position
      WHERE s."seriesId" = ${id}::uuid AND earlier.id = s."attemptId" AND earlier.status <> 'succeeded'`;
  }

  await tx.$executeRaw`
    UPDATE "Scenario" s SET "attemptId" = later.id, runs = 0
    FROM "Attempt" earlier JOIN "Attempt" later ON later."experimentId" = ${toId}::uuid AND later.position = earlier.position
    WHERE s."reviewId" = ${reviewId}::uuid AND earlier.id = s."attemptId" AND earlier.status <> 'succeeded'`;
}

import { randomInt } from "node:crypto";
import { v7 as newId } from "uuid";
import { hasFigure } from "@/lib/core/review/standing";
import type { Definition } from "@/lib/core/score/scores";
import type { Target } from "@/lib/core/score/target";
import { groupBy } from "@/lib/core/values/group-by";
import type { Database, Prisma, Review } from "@/lib/platform/database/client";
import { chunksOf } from "../../chunks";
import { ensureDefinition } from "../../evaluators/definitions";
import { insertRows } from "../../insert-rows";
import type { StoreReply } from "../../request-key";
import { addPendingScores } from "../../scores/pending-score";
import { appendSeries, lockSeries } from "../../scores/series";
import { assignReviewers } from "../raters";

interface NewReview extends Prisma.ReviewCreateManyInput {
  reviewerIds: string[];
  definitions: Definition[];
  /** False for a question about one output, whose answer is no score of its experiment. */
  isScored?: boolean;
  /** One with no output is no scenario, but it stays in the series as a gap. `experimentId` defaults to the review's. */
  targets: (Target & { hasOutput: boolean; row?: number; experimentId?: string })[];
}

/** Stores a review of attempts, of pairs or, where it has no experiment, of production traces. */
export async function storeReview(
  db: Database,
  { reviewerIds, definitions, targets, isScored = true, ...data }: NewReview,
  storeReply: StoreReply<{ id: string }> = async (_, reply) => reply,
) {
  const { teamId } = data;
  const seriesDefinitionIds: string[] = [];
  const review = await db.$transaction(async (tx) => {
    const created = await tx.review.create({ data });
    for (const [position, definition] of definitions.entries()) {
      const definitionId = await ensureDefinition(tx, teamId, definition);
      await tx.reviewField.create({ data: { teamId, reviewId: created.id, definitionId, position } });
      if (isScored && (created.otherExperimentId || hasFigure(definition)))
        seriesDefinitionIds.push(definitionId);
    }
    await assignReviewers(tx, created, reviewerIds);
    return created;
  });

  const shown = targets.filter(({ hasOutput }) => hasOutput);
  await storeScenarios(db, review, shown);
  for (const definitionId of seriesDefinitionIds) await storeHumanSeries(db, review, definitionId, targets);

  return db.$transaction(async (tx) => {
    // Setting the count publishes the review.
    await tx.review.update({ where: { id: review.id }, data: { scenarioCount: shown.length } });
    return storeReply(tx, { id: review.id });
  });
}

async function storeScenarios(db: Database, { id: reviewId, teamId }: Review, targets: NewReview["targets"]) {
  const scenarios = targets.map(
    ({ attemptId, otherAttemptId = null, traceId = null, row = null }, position) => ({
      id: newId(),
      teamId,
      reviewId,
      position,
      attemptId,
      otherAttemptId,
      traceId,
      row,
      swapped: otherAttemptId !== null && randomInt(2) === 1,
      runs: 0,
      labelCount: 0,
      disputed: false,
      settled: false,
    }),
  );
  for (const chunk of chunksOf(scenarios)) await insertRows(db, "Scenario", chunk);
}

/** Stores an empty human score for every target. Each experiment has a series of its own. */
async function storeHumanSeries(
  db: Database,
  review: Review,
  definitionId: string,
  targets: NewReview["targets"],
) {
  async function storeSide(experimentId: string | null, sides: Target[]) {
    const owner = { teamId: review.teamId, experimentId };
    const series = await db.$transaction(async (tx) => {
      await lockSeries(tx, owner);
      return appendSeries(tx, { ...owner, definitionId, source: "human", reviewId: review.id });
    });
    await addPendingScores(db, series, sides);
  }

  for (const [owner, sides] of groupBy(targets, ({ experimentId }) => experimentId ?? review.experimentId))
    await storeSide(owner, sides);
  if (review.otherExperimentId) await storeSide(review.otherExperimentId, targets.map(reversed));
}

function reversed({ attemptId, otherAttemptId = null }: Target): Target {
  return { attemptId: otherAttemptId, otherAttemptId: attemptId };
}

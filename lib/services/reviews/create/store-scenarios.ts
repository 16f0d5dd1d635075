import { randomInt } from "node:crypto";
import { v7 as newId } from "uuid";
import type { Database, Review, Series } from "@/lib/platform/database/client";
import { lockExperiment } from "../../experiments/find-experiment";
import { chunksOf, insertRows } from "../../insert-rows";
import type { Pick } from "../../results/pick-attempts";
import { pendingScore } from "../../scores/pending-score";
import { appendSeries } from "../../scores/series";

function createSeries(
  db: Database,
  review: Review,
  experimentId: string,
  definitionId: string,
): Promise<Series> {
  return db.$transaction(async (tx) => {
    await lockExperiment(tx, experimentId);
    return appendSeries(tx, {
      teamId: review.teamId,
      experimentId,
      definitionId,
      source: "human",
      reviewId: review.id,
    });
  });
}

/** Stores the scenarios, and an empty human score for every sampled attempt. It gives their number. */
export async function storeScenarios(
  db: Database,
  review: Review,
  picks: Pick[],
  seriesDefinitionIds: string[],
): Promise<number> {
  const { id: reviewId, teamId } = review;
  const scenarios = picks
    .filter(({ hasOutput }) => hasOutput)
    .map(({ attemptId, otherAttemptId }, position) => {
      const swapped = otherAttemptId !== null && randomInt(2) === 1;
      return {
        id: newId(),
        teamId,
        reviewId,
        position,
        attemptId,
        otherAttemptId,
        swapped,
        runs: 0,
        labelCount: 0,
        disputed: false,
        settled: false,
      };
    });
  for (const chunk of chunksOf(scenarios)) await insertRows(db, "Scenario", chunk);

  for (const [side, experimentId] of [review.experimentId, review.otherExperimentId]
    .filter((id) => id !== null)
    .entries()) {
    for (const definitionId of seriesDefinitionIds) {
      const { id: seriesId } = await createSeries(db, review, experimentId, definitionId);
      for (const chunk of chunksOf(picks)) {
        const sides = chunk.map(({ attemptId, otherAttemptId }) =>
          side === 1 && otherAttemptId
            ? { attemptId: otherAttemptId, otherAttemptId: attemptId }
            : { attemptId, otherAttemptId },
        );
        await insertRows(
          db,
          "Score",
          sides.map((attempts) => pendingScore({ teamId, seriesId, ...attempts })),
        );
      }
    }
  }
  return scenarios.length;
}

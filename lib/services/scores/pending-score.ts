import { v7 as newId } from "uuid";
import type { Target } from "@/lib/core/score/target";
import type { Db, Score, Series } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { insertRows } from "../insert-rows";

export function pendingScore(given: Target & Pick<Score, "teamId" | "seriesId">): Score {
  const { teamId, seriesId, attemptId, otherAttemptId = null, traceId = null } = given;
  const place = { teamId, seriesId, attemptId, otherAttemptId, traceId };
  const empty = { number: null, choice: null, ratings: null, comment: null, runKey: null, isReused: null };
  return { id: newId(), ...place, status: "pending", tries: 0, ...empty };
}

/** A target that has a score in the series already keeps it, so it is safe to repeat. */
export async function addPendingScores(
  db: Db,
  { id: seriesId, teamId }: Series,
  targets: Target[],
): Promise<void> {
  for (const chunk of chunksOf(targets.map((target) => pendingScore({ ...target, teamId, seriesId }))))
    await insertRows(db, "Score", chunk);
}

import { v7 as newId } from "uuid";
import type { Score } from "@/lib/platform/database/client";

/** A score that has been asked for and not yet given. */
export function pendingScore(
  place: Pick<Score, "teamId" | "seriesId" | "attemptId" | "otherAttemptId">,
): Score {
  const empty = { number: null, choice: null, ratings: null, comment: null, runKey: null };
  return { id: newId(), ...place, status: "pending", tries: 0, ...empty };
}

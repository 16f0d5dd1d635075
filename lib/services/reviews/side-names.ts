import type { ArmNames } from "@/lib/core/compare/headline";
import type { LabelValue } from "@/lib/core/review/label";
import type { Db, Review } from "@/lib/platform/database/client";
import { armNames } from "../experiments/arm-names";
import { findExperiment } from "../experiments/find-experiment";

/** The agents of a side-by-side review, or null for any other. They are for those who may read results. */
export async function sideNames(
  db: Db,
  { teamId, experimentId, otherExperimentId }: Pick<Review, "teamId" | "experimentId" | "otherExperimentId">,
): Promise<ArmNames | null> {
  if (!experimentId || !otherExperimentId) return null;

  const [baseline = "", candidate = ""] = armNames(
    await Promise.all([experimentId, otherExperimentId].map((id) => findExperiment(db, teamId, id))),
  );
  return { baseline, candidate };
}

/** Whom a choice, as it is stored, prefers. A tie stays as it is. */
export function namedChoice(choice: LabelValue, { baseline, candidate }: ArmNames): LabelValue {
  return choice === "A" ? baseline : choice === "B" ? candidate : choice;
}

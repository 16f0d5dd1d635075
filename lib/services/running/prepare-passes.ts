import type { Db } from "@/lib/platform/database/client";
import { findExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { chunksOf, insertRows } from "../insert-rows";
import { gradingTargetsOf } from "../results/grading-targets";
import { markMixedPasses } from "../scores/outdated-passes";
import { pendingScore } from "../scores/pending-score";

/** Gives each pass that was added after the launch its scores to fill in. Cut short, it can be run again. */
export async function preparePasses(db: Db, experiment: PlannedExperiment): Promise<void> {
  const { teamId } = experiment;
  for (const { id: seriesId, pass } of experiment.series) {
    if (!pass || pass.isPrepared) continue;

    const baseline = pass.baselineId ? await findExperiment(db, teamId, pass.baselineId) : null;
    for (const chunk of chunksOf(await gradingTargetsOf(db, experiment, baseline)))
      await insertRows(
        db,
        "Score",
        chunk.map(({ attemptId, otherAttemptId }) =>
          pendingScore({ teamId, seriesId, attemptId, otherAttemptId }),
        ),
      );
    await db.gradingPass.update({ where: { id: pass.id }, data: { isPrepared: true } });
  }
  await markMixedPasses(db, experiment);
}

import type { Db } from "@/lib/platform/database/client";
import { findExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { gradingTargetsOf } from "../results/grading-targets";
import { markMixedPasses } from "../scores/outdated-passes";
import { addPendingScores } from "../scores/pending-score";

/** Creates the pending scores of each pass that was added after the launch. It is safe to run again. */
export async function preparePasses(db: Db, experiment: PlannedExperiment): Promise<void> {
  for (const series of experiment.series) {
    const { pass } = series;
    if (!pass || pass.isPrepared) continue;

    const baseline = pass.baselineId ? await findExperiment(db, pass.teamId, pass.baselineId) : null;
    await addPendingScores(db, series, await gradingTargetsOf(db, experiment, baseline));
    await db.gradingPass.update({ where: { id: pass.id }, data: { isPrepared: true } });
  }
  await markMixedPasses(db, experiment);
}

// Passes that were graded by rules which have changed since.
import { MIXED_RULES, outdatedRules } from "@/lib/core/evaluator/grading-rules";
import type { Db, EvaluatorVersion } from "@/lib/platform/database/client";
import { evaluatorConfigOf } from "../evaluators/versions";
import type { PlannedExperiment } from "../experiments/find-experiment";

/** The pass's edition of the rules, or undefined if the current rules grade the same or the pass is pairwise. */
export function earlierRulesOf(pass: {
  rules: number;
  baselineId: string | null;
  evaluatorVersion: EvaluatorVersion;
}): number | undefined {
  return pass.baselineId ? undefined : outdatedRules(evaluatorConfigOf(pass.evaluatorVersion), pass.rules);
}

/** The evaluator versions that have graded the experiment under earlier rules, and not yet under the current ones. */
export function versionsToGradeAgain({ series }: PlannedExperiment): EvaluatorVersion[] {
  const passes = series.flatMap(({ pass }) => pass ?? []);
  const versions = new Map(passes.map(({ evaluatorVersion }) => [evaluatorVersion.id, evaluatorVersion]));
  for (const pass of passes) if (earlierRulesOf(pass) === undefined) versions.delete(pass.evaluatorVersionId);
  return [...versions.values()];
}

/** Before a run, marks each pass that would continue under different rules than it began with. */
export async function markMixedPasses(
  db: Db,
  { id: experimentId, series }: PlannedExperiment,
): Promise<void> {
  for (const { id: seriesId, pass } of series) {
    if (!pass || earlierRulesOf(pass) === undefined) continue;
    const hasWork =
      (await db.score.findFirst({ where: { seriesId, status: "pending" } })) ??
      (await db.attempt.findFirst({ where: { experimentId, status: "queued" } }));
    if (hasWork) await db.gradingPass.update({ where: { id: pass.id }, data: { rules: MIXED_RULES } });
  }
}

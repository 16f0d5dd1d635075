import { isPairwiseJudge, runsOwnChecks } from "@/lib/core/evaluator/schema";
import type { Database, EvaluatorVersion } from "@/lib/platform/database/client";
import { evaluatorConfigOf, loadEvaluator } from "../evaluators/versions";

export type NamedVersion = EvaluatorVersion & { evaluator: { name: string } };

export async function planGrader(db: Database, version: NamedVersion) {
  const evaluator = await loadEvaluator(db, version);
  const config = evaluatorConfigOf(version);
  return {
    name: version.evaluator.name,
    version,
    evaluator,
    isPairwise: isPairwiseJudge(config),
    runsOwnChecks: runsOwnChecks(config),
  };
}

import type { Case } from "@/lib/core/case/cases";
import { isPairwiseJudge, runsOwnChecks } from "@/lib/core/evaluator/schema";
import { tryEvaluator } from "@/lib/engine/readiness";
import type { Survey } from "@/lib/engine/survey";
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
    tryOn: (item: Case) => tryEvaluator(evaluator, item),
  };
}

export type Grader = Awaited<ReturnType<typeof planGrader>> & { survey: Survey };

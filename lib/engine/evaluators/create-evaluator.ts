import { traitsOf, type EvaluatorKind } from "@/lib/core/evaluator/schema";
import { assertion } from "./assertion";
import type { CreateEvaluator, Evaluator } from "./evaluator";
import { judge } from "./judge";
import { similarity } from "./similarity";
import { validator } from "./validator";

export const EVALUATORS: { [Kind in EvaluatorKind]: CreateEvaluator<Kind> } = {
  assertion,
  judge,
  similarity,
  tool: validator,
};

export async function createEvaluator(...[config, find]: Parameters<CreateEvaluator>): Promise<Evaluator> {
  const create = EVALUATORS[config.kind] as CreateEvaluator;
  return { ...(await create(config, find)), isInstant: traitsOf(config).isInstant };
}

import type { EvaluatorConfig, EvaluatorConfigOf, EvaluatorKind } from "@/lib/core/evaluator/schema";
import type { FindEndpoint } from "../calls/endpoint";
import { assertion } from "./assertion";
import type { Evaluator } from "./evaluator";
import { judge } from "./judge";
import { similarity } from "./similarity";
import { validator } from "./validator";

type Create<Config> = (config: Config, findEndpoint: FindEndpoint) => Evaluator | Promise<Evaluator>;

const EVALUATORS: { [Kind in EvaluatorKind]: Create<EvaluatorConfigOf<Kind>> } = {
  assertion,
  judge,
  similarity,
  tool: validator,
};

/** Refuses a configuration that could never run, naming the field at fault. */
export async function createEvaluator(
  config: EvaluatorConfig,
  findEndpoint: FindEndpoint,
): Promise<Evaluator> {
  return (EVALUATORS[config.kind] as Create<EvaluatorConfig>)(config, findEndpoint);
}

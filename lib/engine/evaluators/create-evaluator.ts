import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import type { FindEndpoint } from "../agents/create-agent";
import { assertion } from "./assertion";
import type { Evaluator } from "./evaluator";
import { judge } from "./judge";
import { checkJudgeScale, checkPassMark } from "./judge-scale";
import { similarity } from "./similarity";
import { validator } from "./validator";

/** Refuses a configuration that could never run, naming the field at fault. */
export async function createEvaluator(
  config: EvaluatorConfig,
  findEndpoint: FindEndpoint,
): Promise<Evaluator> {
  switch (config.kind) {
    case "assertion":
      return assertion(config);
    case "judge":
      checkJudgeScale(config);
      return judge(config, await findEndpoint(config.model.connection));
    case "similarity":
      return similarity(config, await findEndpoint(config.model.connection));
    case "tool":
      checkPassMark(config);
      return validator(config, await findEndpoint(config.connection));
  }
}

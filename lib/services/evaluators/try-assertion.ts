import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { evaluatorConfig, traitsOf } from "@/lib/core/evaluator/schema";
import { template } from "@/lib/core/values/schemas";
import { createEvaluator } from "@/lib/engine/evaluators/create-evaluator";
import { gradeLocally } from "@/lib/engine/grade";
import { endpointFinder } from "../endpoints/endpoints";
import { useCase } from "../use-case";

/** Grades a typed example. It calls nothing and stores nothing. */
export const tryAssertion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ config: evaluatorConfig, output: template, expected: template }),
  async run({ config, output, expected }, { db, teamId }) {
    if (!traitsOf(config).isFree) throw invalid("Only an evaluator that costs nothing can be tried here.");
    return gradeLocally(await createEvaluator(config, endpointFinder(db, teamId)), {
      case: { id: "example", input: {}, expected, metadata: {}, spec: {} },
      // The example stands for whatever the assertion looks at.
      output,
      context: output,
      toolResults: [output],
      toolCalls: [{ name: ("tool" in config && config.tool) || "tool", arguments: {}, result: output }],
    });
  },
});

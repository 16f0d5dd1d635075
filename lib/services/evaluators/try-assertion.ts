import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { evaluatorConfig } from "@/lib/core/evaluator/schema";
import { template } from "@/lib/core/values/schemas";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeLocally } from "@/lib/engine/grade";
import { useCase } from "../use-case";

/** Grades a typed example. It calls nothing and stores nothing. */
export const tryAssertion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ config: evaluatorConfig, output: template, expected: template }),
  async run({ config, output, expected }) {
    if (config.kind !== "assertion") throw invalid("Only an assertion can be tried here.");
    return gradeLocally(assertion(config), {
      case: { id: "example", input: {}, expected, metadata: {}, spec: {} },
      output,
    });
  },
});

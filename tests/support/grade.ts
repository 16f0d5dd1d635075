import { assertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeOfFault } from "@/lib/engine/grade";

/** An assertion waits for nothing, so its tests need not either. */
export function gradeAtOnce(evaluator, sample) {
  try {
    return evaluator.grade(sample);
  } catch (error) {
    return gradeOfFault(error);
  }
}

export const compileCheck = (config) => assertion(assertionConfig.parse({ kind: "assertion", ...config }));

/** `attempt` is the parts of an outcome, and `item` those of a case. */
export function gradeCheck(config, attempt, item = {}) {
  const sample = { case: { id: "c", input: {}, metadata: {}, spec: {}, ...item }, output: "", ...attempt };
  return gradeAtOnce(compileCheck(config), sample);
}

/** One of pass, fail, skipped and errored. */
export function resultOf(...given) {
  const grade = gradeCheck(...given);
  return grade.status === "graded" ? ["fail", "pass"][grade.value] : grade.status;
}

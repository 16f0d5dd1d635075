import { messageOf } from "@/lib/core/errors";
import type { Grade } from "@/lib/core/scores";
import { makeCall, type Returned } from "./calls/call";
import type { Charge } from "./calls/endpoint";
import type { Evaluator, LocalEvaluator, Sample } from "./evaluators/evaluator";
import { MissingFieldError } from "./template";

export interface Graded {
  status: "completed";
  grade: Grade;
  charges: Charge[];
}

/** Whether a template's variable comes from the agent's reply, as opposed to the case. */
export function isFromReply(variable: string): boolean {
  return /^(output|context)($|[.[])/.test(variable);
}

/** A case that lacks what an evaluator needs never asked for its score. Any other fault is an error. */
function gradeOfFault(error: unknown): Grade {
  if (!(error instanceof MissingFieldError)) return { status: "errored", comment: messageOf(error) };
  return isFromReply(error.variable)
    ? { status: "errored", comment: `The agent's reply has no ${error.variable}.` }
    : { status: "skipped", comment: error.message };
}

export function gradeLocally(evaluator: LocalEvaluator, sample: Sample): Grade {
  try {
    return evaluator.grade(sample);
  } catch (error) {
    return gradeOfFault(error);
  }
}

/** Grades one output. It never throws, so that one output cannot take the others down. */
export async function grade(
  evaluator: Evaluator,
  sample: Sample,
  stop: AbortSignal,
): Promise<Graded | Returned> {
  if (evaluator.endpoint === null)
    return { status: "completed", grade: gradeLocally(evaluator, sample), charges: [] };

  try {
    const result = await makeCall(evaluator.prepare(sample), { stop });
    if (result.status === "returned") return result;
    return { status: "completed", grade: evaluator.read(result.answer), charges: result.charges };
  } catch (error) {
    return { status: "completed", grade: gradeOfFault(error), charges: [] };
  }
}

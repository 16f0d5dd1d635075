import type { Case } from "@/lib/core/cases";
import { AppError } from "@/lib/core/errors";
import type { Agent } from "./agents/agent";
import { firstCall } from "./converse";
import type { Evaluator } from "./evaluators/evaluator";
import { isFromReply } from "./grade";
import { MissingFieldError } from "./template";

function faultOf(dryRun: () => unknown): AppError | undefined {
  try {
    dryRun();
    return undefined;
  } catch (error) {
    if (error instanceof AppError) return error;
    throw error;
  }
}

/** Why the agent could not be sent this case, found without sending it. */
export function agentFault(agent: Agent, { input }: Case): AppError | undefined {
  return agent.endpoint ? faultOf(() => firstCall(agent, input)) : undefined;
}

/** Why the evaluator could not grade this case, whatever the output. */
export function evaluatorFault(evaluator: Evaluator, item: Case): AppError | undefined {
  const sample = { case: item, output: "0", context: "0" };
  const fault = faultOf(() => (evaluator.endpoint ? evaluator.prepare(sample) : evaluator.grade(sample)));
  return fault instanceof MissingFieldError && isFromReply(fault.variable) ? undefined : fault;
}

import type { Agent } from "./agents/agent";
import { replay } from "./agents/recorded";
import { failureOf, type Answer } from "./calls/answer";
import type { Completed, Returned } from "./calls/call";
import type { Urgency } from "./calls/gate";
import { withoutReasoning } from "./calls/reasoning";
import { inSequence } from "./calls/sequence";
import { converse } from "./converse";
import type { AttemptTask } from "./store";

/** Makes one attempt, whose secrets are still to be hidden. It never throws, so that one case cannot take the others down. */
export async function invoke(
  agent: Agent,
  task: AttemptTask,
  urgency: Urgency,
): Promise<Completed | Returned> {
  if (agent.endpoint)
    return inSequence(urgency, (sequence) => converse(agent, task.case, sequence), failureOf);

  const result = agent.run ? await agent.run(task, urgency) : replay(task.recording);
  if (result.status === "returned" || "failure" in result.answer) return result;
  const { answer, steps } = withoutReasoning(result.answer);
  return { ...result, answer, trace: [...result.trace, ...steps] };
}

/** An attempt that failed before anything was sent. */
export function unsent(answer: Answer): Completed {
  return { status: "completed", answer, trace: [], latencyMs: null, charges: [] };
}

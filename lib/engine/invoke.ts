import { CUT_OFF, isTruncated, type TraceStep } from "@/lib/core/experiment/attempts";
import type { Agent } from "./agents/agent";
import { replay } from "./agents/recorded";
import { failureOf, type Answer } from "./calls/answer";
import type { Completed, Returned } from "./calls/call";
import { splitReasoning, withoutReasoning } from "./calls/reasoning";
import { inSequence } from "./calls/sequence";
import type { Urgency } from "./calls/throttle";
import { converse } from "./converse";
import { OWN_ANSWER } from "./evaluators/sample";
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
  const trace = [...result.trace.map(withoutReasoningIn), ...steps];
  if (result.answer.truncated && !isTruncated({ status: "succeeded", trace }))
    trace.push({ kind: "response", title: CUT_OFF });
  return { ...result, answer, trace };
}

/** Checks also read what an agent said on the way to its output. */
function withoutReasoningIn(step: TraceStep): TraceStep {
  const isOwn = step.kind === "message" || (step.kind === "assistant" && step.title === OWN_ANSWER);
  return isOwn ? { ...step, detail: splitReasoning(step.detail ?? "").text } : step;
}

/** An attempt that failed before anything was sent. */
export function unsent(answer: Answer): Completed {
  return { status: "completed", answer, trace: [], latencyMs: null, charges: [] };
}

import { NO_TRACE } from "@/lib/core/trace/pack";
import { said, Tracer, type Span } from "@/lib/core/trace/spans";
import { asText, type JsonObject } from "@/lib/core/values/json";
import type { Agent } from "./agents/agent";
import { replay } from "./agents/recorded";
import { failureOf, withinDepthLimit, type Answer } from "./calls/answer";
import type { Completed, Returned } from "./calls/call";
import { reasoningParts, splitReasoning, withoutReasoning } from "./calls/reasoning";
import { inSequence } from "./calls/sequence";
import type { Urgency } from "./calls/throttle";
import { converse, traceAnswer } from "./converse";
import { Dialogue } from "./dialogue";
import { withSecretsHidden, type Invoked } from "./restorable-secrets";
import type { AttemptTask } from "./store";

/** Gets the agent's answer, and adds its work to the trace. It never throws, so that one case cannot take the others down. */
export async function askAgent(
  agent: Agent,
  task: AttemptTask,
  urgency: Urgency,
  tracer: Tracer,
): Promise<Completed | Returned> {
  if (agent.endpoint)
    return inSequence(urgency, (sequence) => converse(agent, task, sequence), failureOf, tracer);

  const result = agent.run ? await agent.run(task, urgency, tracer) : replay(task.recording, tracer);
  if (result.status === "returned" || "failure" in result.answer) return result;
  tracer.spans.forEach(separateReasoning);
  tracer.root.truncated = result.answer.truncated || undefined;
  const { answer, parts } = withoutReasoning(result.answer);
  if (parts.length > 0) tracer.root.output = said("assistant", ...parts);
  return { ...result, answer };
}

/** Checks also read what an agent said on the way to its output. */
function separateReasoning({ code, output }: Span): void {
  for (const message of code === "message" || code === "turn" ? output : []) {
    const { text, reasoning } = splitReasoning(message.parts[0]?.text ?? "");
    message.parts = [...reasoningParts(reasoning), { type: "text", text }];
  }
}

export function questionIn(input: JsonObject): string {
  const values = Object.values(input);
  return values.length === 1 && typeof values[0] === "string" ? values[0] : asText(input);
}

/** Makes one attempt, as it may be stored: traced, and with its secrets hidden. */
export async function invoke(agent: Agent, task: AttemptTask, urgency: Urgency): Promise<Invoked | Returned> {
  const tracer = new Tracer();
  const { root, spans } = tracer;
  const startMs = Date.now();
  const earlier = agent.resumes ? task.earlier : undefined;
  const dialogue = (agent.user || earlier) && new Dialogue(agent.user, earlier, urgency, tracer);
  const own = await askAgent(agent, dialogue ? { ...task, dialogue } : task, urgency, tracer);
  const result = dialogue?.conclude(own) ?? own;
  if (result.status === "returned") return result;

  result.answer = withinDepthLimit(result.answer);
  if (result.latencyMs !== null)
    [root.startMs, root.endMs] = [Math.min(startMs, spans[1]?.startMs ?? startMs), Date.now()];
  // A turn or a model's call already shows the question, and a turn its passages.
  const isConversation = spans.some(({ code }) => code === "turn");
  if (!isConversation && !spans[1]?.input.some(({ role }) => role === "user"))
    root.input = said("user", questionIn(task.case.input));
  traceAnswer(tracer, root, isConversation ? { ...result.answer, context: undefined } : result.answer);
  return withSecretsHidden(result, spans);
}

/** An attempt that failed before anything was sent. */
export function unsent(answer: Answer): Invoked {
  return { status: "completed", answer, trace: NO_TRACE, latencyMs: null, charges: [] };
}

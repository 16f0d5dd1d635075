import { randomUUID } from "node:crypto";
import { isPlayed, turnsOf, type Message } from "@/lib/core/case/conversation";
import { passagesIn, passageText } from "@/lib/core/trace/context";
import type { Part } from "@/lib/core/trace/schema";
import { newSpan, said, type Span, type TraceMessage, type Tracer } from "@/lib/core/trace/spans";
import { asText, type JsonObject } from "@/lib/core/values/json";
import type { CalledAgent, Turn } from "./agents/agent";
import { noteFailure, type Answer, type PreparedCall } from "./calls/answer";
import type { Sequence } from "./calls/sequence";
import { callWithSpans } from "./own-spans";
import type { AttemptTask } from "./store";

/** Takes a single question's input, or a conversation's other fields and one of its turns. */
type Ask<Result> = (input: JsonObject, turn?: Turn) => Result;

/** An agent sees each turn when it comes, and never the ones after it. */
export function withoutTurns({ turns, ...input }: JsonObject): JsonObject {
  return input;
}

/** The input as an app, a module or a command gets it: in a conversation, with the turn and all that came before. */
export function withTurn(input: JsonObject, turn?: Turn): JsonObject {
  if (!turn) return input;
  const { text, history, toolUse, conversationId } = turn;
  return {
    ...input,
    turn: text,
    messages: [...history, { role: "user", content: text }, ...toolUse],
    conversationId,
  };
}

function sessionFor(turns: Message[]): Pick<Turn, "conversationId" | "sessionId" | "hasContext"> {
  const hasContext = turns.some((_, index) => !isPlayed(turns, index));
  return { conversationId: randomUUID(), sessionId: null, hasContext };
}

/** The turn that follows all that has been said. */
function turnAfter(said: Message[]): Pick<Turn, "text" | "history" | "toolUse"> {
  const index = said.findLastIndex(({ role }) => role === "user");
  return { text: said[index]?.content ?? "", history: said.slice(0, index), toolUse: said.slice(index + 1) };
}

function traced(message: Message): TraceMessage[] {
  const { role, content: text } = message;
  if (role === "tool")
    return said(role, { type: "tool_result", name: message.name, callId: message.tool_call_id, text });

  const calls = ((role === "assistant" && message.tool_calls) || []).map(({ id, function: call }): Part => ({
    type: "tool_call",
    name: call.name,
    callId: id,
    text: call.arguments,
  }));
  return said(role, ...(text === "" && calls.length > 0 ? [] : [text]), ...calls);
}

/** Puts the answer on the span that asked for it, after any reasoning, and its passages under that span. */
export function traceAnswer(tracer: Tracer, span: Span, answer: Answer): void {
  if ("failure" in answer) return void noteFailure(span, answer);
  span.output = said("assistant", ...(span.output[0]?.parts ?? []), asText(answer.output));
  if (answer.context === undefined) return;

  const passages = passagesIn(answer.context).map((item): Part => ({
    type: "passage",
    text: passageText(item),
  }));
  tracer.add(
    newSpan("retrieval", "Retrieved context", { output: [{ role: "tool", parts: passages }] }),
    span,
  );
}

/** Prepares each call that a case would make, as if the agent's answers in between were empty. */
export function planTurns<Call>(input: JsonObject, prepare: Ask<Call>): Call[] {
  const turns = turnsOf(input);
  if (!turns) return [prepare(input)];

  const session = sessionFor(turns);
  return turns.flatMap((_, index) =>
    isPlayed(turns, index)
      ? [prepare(withoutTurns(input), { ...turnAfter(turns.slice(0, index + 1)), ...session })]
      : [],
  );
}

export function plannedCalls(agent: CalledAgent, input: JsonObject): PreparedCall[] {
  return planTurns(input, (fields, turn) => agent.prepare(fields, turn));
}

/**
 * Plays the case's turns in order, and then the simulated user's, each with the agent's own earlier answers, in a span
 * of its own. The last answer is the output.
 */
export async function playTurns(
  { case: { input }, dialogue }: Pick<AttemptTask, "case" | "dialogue">,
  tracer: Tracer,
  ask: Ask<Promise<Answer>>,
): Promise<Answer> {
  const turns = turnsOf(input) ?? (dialogue?.user && []);
  if (!turns) return ask(input);

  const fields = withoutTurns(input);
  const session = sessionFor(turns);
  const history: Message[] = [];
  let answer: Answer = { output: "" };
  let unanswered: TraceMessage[] = [];
  let count = 0;

  async function play(): Promise<Answer> {
    const span = newSpan("agent", `Turn ${++count}`, { code: "turn", input: unanswered });
    const given = await tracer.within(span, () => ask(fields, { ...turnAfter(history), ...session }));
    traceAnswer(tracer, span, given);
    return given;
  }

  for (let index = 0; ; index++) {
    const next = turns[index] ?? (await dialogue?.nextMessage(fields, history));
    if (!next) return answer;
    if (typeof next !== "string" && "failure" in next) return next;

    const turn: Message = typeof next === "string" ? { role: "user", content: next } : next;
    history.push(turn);
    unanswered.push(...traced(turn));
    if (index < turns.length && !isPlayed(turns, index)) continue;

    const kept = dialogue?.beginTurn();
    if (kept) count++;
    answer = kept ?? (await play());
    if ("failure" in answer) return answer;
    session.sessionId = answer.sessionId ?? session.sessionId;
    history.push({ role: "assistant", content: asText(answer.output) });
    unanswered = [];
  }
}

export function converse(agent: CalledAgent, task: AttemptTask, sequence: Sequence): Promise<Answer> {
  return playTurns(task, sequence.tracer, async (input, turn) => {
    const call = agent.prepare(input, turn);
    const answer = await (agent.spanInbox
      ? callWithSpans(call, agent.spanInbox, sequence)
      : sequence.call(call));
    return agent.toolbox?.finish(answer, { ...task.case, input }, sequence) ?? answer;
  });
}

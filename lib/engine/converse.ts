import { randomUUID } from "node:crypto";
import type { TraceStep } from "@/lib/core/attempts";
import type { Case } from "@/lib/core/cases";
import { isPlayed, turnsOf, type Message } from "@/lib/core/conversation";
import { asText, type Json, type JsonObject } from "@/lib/core/json";
import type { CalledAgent, Turn } from "./agents/agent";
import type { Answer } from "./calls/answer";
import type { PreparedCall } from "./calls/call";
import type { Sequence } from "./calls/sequence";
import { OWN_ANSWER } from "./evaluators/sample";

/** Takes a single question's input, or a conversation's other fields and one of its turns. */
type Ask<Result> = (input: JsonObject, turn?: Turn) => Result;

/** An agent sees each turn when it comes, and never the ones after it. */
function withoutTurns({ turns, ...input }: JsonObject): JsonObject {
  return input;
}

/** The input as an app, a module or a command gets it: in a conversation, with the turn and all that came before. */
export function withTurn(input: JsonObject, turn?: Turn): JsonObject {
  if (!turn) return input;
  const { text, history, conversationId } = turn;
  return { ...input, turn: text, messages: [...history, { role: "user", content: text }], conversationId };
}

/** Prepares each call that a case would make, had the agent said nothing in between. */
export function planTurns<Call>(input: JsonObject, prepare: Ask<Call>): Call[] {
  const turns = turnsOf(input);
  if (!turns) return [prepare(input)];

  const session = { conversationId: randomUUID(), sessionId: null };
  return turns.flatMap(({ content: text }, index) =>
    isPlayed(turns, index)
      ? [prepare(withoutTurns(input), { text, history: turns.slice(0, index), ...session })]
      : [],
  );
}

export function plannedCalls(agent: CalledAgent, input: JsonObject): PreparedCall[] {
  return planTurns(input, (fields, turn) => agent.prepare(fields, turn));
}

/**
 * Plays the case's turns in order, each with the agent's own earlier answers, and adds what is said to `trace`.
 * The last answer is the output.
 */
export async function playTurns(
  input: JsonObject,
  trace: TraceStep[],
  ask: Ask<Promise<Answer>>,
): Promise<Answer> {
  const turns = turnsOf(input);
  if (!turns) return ask(input);

  const session = { conversationId: randomUUID(), sessionId: null as Json };
  const history: Message[] = [];
  let answer: Answer = { output: "" };

  function say(message: Message, title: string) {
    const { role, content } = message;
    history.push(message);
    if (role !== "system") trace.push({ kind: role, title, detail: content });
  }

  for (const [index, turn] of turns.entries()) {
    const before = [...history];
    say(turn, turn.role === "user" ? "User" : "Agent, as the case gives it");
    if (!isPlayed(turns, index)) continue;

    answer = await ask(withoutTurns(input), { text: turn.content, history: before, ...session });
    if ("failure" in answer) break;
    session.sessionId = answer.sessionId ?? session.sessionId;
    say({ role: "assistant", content: asText(answer.output) }, OWN_ANSWER);
  }
  return answer;
}

export function converse(agent: CalledAgent, item: Case, sequence: Sequence): Promise<Answer> {
  return playTurns(item.input, sequence.trace, async (input, turn) => {
    const answer = await sequence.call(agent.prepare(input, turn));
    return agent.toolbox?.finish(answer, { ...item, input }, sequence) ?? answer;
  });
}

import { randomUUID } from "node:crypto";
import type { Case } from "@/lib/core/cases";
import { isPlayed, turnsOf, type Message } from "@/lib/core/conversation";
import { asText, type Json, type JsonObject } from "@/lib/core/json";
import type { CalledAgent, Turn } from "./agents/agent";
import type { Answer } from "./calls/answer";
import type { PreparedCall } from "./calls/call";
import type { Sequence } from "./calls/sequence";
import { OWN_ANSWER } from "./evaluators/sample";

/** An agent sees each turn when it comes, and never the ones after it. */
function withoutTurns({ turns, ...input }: JsonObject): JsonObject {
  return input;
}

/** The calls that a case would make, had the agent said nothing in between. */
export function plannedCalls(agent: CalledAgent, input: JsonObject): PreparedCall[] {
  const turns = turnsOf(input);
  if (!turns) return [agent.prepare(input)];

  const session = { conversationId: randomUUID(), sessionId: null };
  return turns.flatMap(({ content: text }, index) =>
    isPlayed(turns, index)
      ? [agent.prepare(withoutTurns(input), { text, history: turns.slice(0, index), ...session })]
      : [],
  );
}

async function ask(agent: CalledAgent, item: Case, sequence: Sequence, turn?: Turn): Promise<Answer> {
  const answer = await sequence.call(agent.prepare(item.input, turn));
  return agent.toolbox?.finish(answer, item, sequence) ?? answer;
}

/** Plays the case's turns in order, each with the agent's own earlier answers. The last answer is the output. */
export async function converse(agent: CalledAgent, item: Case, sequence: Sequence): Promise<Answer> {
  const { input } = item;
  const turns = turnsOf(input);
  if (!turns) return ask(agent, item, sequence);

  const session = { conversationId: randomUUID(), sessionId: null as Json };
  const history: Message[] = [];
  let answer: Answer = { output: "" };

  function say(message: Message, title: string) {
    const { role, content } = message;
    history.push(message);
    if (role !== "system") sequence.trace.push({ kind: role, title, detail: content });
  }

  for (const [index, turn] of turns.entries()) {
    const before = [...history];
    say(turn, turn.role === "user" ? "User" : "Agent, as the case gives it");
    if (!isPlayed(turns, index)) continue;

    answer = await ask(agent, { ...item, input: withoutTurns(input) }, sequence, {
      text: turn.content,
      history: before,
      ...session,
    });
    if ("failure" in answer) break;
    session.sessionId = answer.sessionId ?? session.sessionId;
    say({ role: "assistant", content: asText(answer.output) }, OWN_ANSWER);
  }
  return answer;
}

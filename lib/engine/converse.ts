import { randomUUID } from "node:crypto";
import type { Case } from "@/lib/core/case/cases";
import { isPlayed, turnsOf, type Message } from "@/lib/core/case/conversation";
import type { TraceStep } from "@/lib/core/experiment/attempts";
import { asText, type JsonObject } from "@/lib/core/values/json";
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

/** A case's own tool calls are shown as words, so that no check takes them for the agent's. */
function stepsOf(message: Message): TraceStep[] {
  const given = (title: string, detail: string): TraceStep => ({
    kind: "assistant",
    title: `${title}, as the case gives it`,
    detail,
  });
  switch (message.role) {
    case "system":
      return [];
    case "user":
      return [{ kind: "user", title: "User", detail: message.content }];
    case "tool":
      return [given("Tool result", `The tool ${message.name} answered: ${message.content}`)];
    case "assistant": {
      const calls = (message.tool_calls ?? []).map(({ function: call }) =>
        given("Tool call", `Called the tool ${call.name} with ${call.arguments}`),
      );
      return message.content === "" && calls.length > 0 ? calls : [given("Agent", message.content), ...calls];
    }
  }
}

/** Prepares each call that a case would make, had the agent said nothing in between. */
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

  const session = sessionFor(turns);
  const history: Message[] = [];
  let answer: Answer = { output: "" };

  for (const [index, turn] of turns.entries()) {
    history.push(turn);
    trace.push(...stepsOf(turn));
    if (!isPlayed(turns, index)) continue;

    answer = await ask(withoutTurns(input), { ...turnAfter(history), ...session });
    if ("failure" in answer) break;
    session.sessionId = answer.sessionId ?? session.sessionId;
    const content = asText(answer.output);
    history.push({ role: "assistant", content });
    trace.push({ kind: "assistant", title: OWN_ANSWER, detail: content });
  }
  return answer;
}

export function converse(agent: CalledAgent, item: Case, sequence: Sequence): Promise<Answer> {
  return playTurns(item.input, sequence.trace, async (input, turn) => {
    const answer = await sequence.call(agent.prepare(input, turn));
    return agent.toolbox?.finish(answer, { ...item, input }, sequence) ?? answer;
  });
}

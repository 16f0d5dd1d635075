import { randomUUID } from "node:crypto";
import { isPlayed, turnsOf, type Message } from "@/lib/core/conversation";
import { messageOf } from "@/lib/core/errors";
import { asText, type JsonObject } from "@/lib/core/json";
import type { CalledAgent } from "./agents/agent";
import { makeCall, type Completed, type PreparedCall, type Returned } from "./calls/call";
import type { Urgency } from "./calls/gate";

/** An agent sees each turn when it comes, and never the ones after it. */
function withoutTurns({ turns, ...input }: JsonObject): JsonObject {
  return input;
}

/** The first call that a case would make. */
export function firstCall(agent: CalledAgent, input: JsonObject): PreparedCall {
  const turns = turnsOf(input);
  if (!turns) return agent.prepare(input);

  const index = turns.findIndex((_, at) => isPlayed(turns, at));
  const turn = {
    text: turns[index]?.content ?? "",
    history: turns.slice(0, index),
    conversationId: randomUUID(),
  };
  return agent.prepare(withoutTurns(input), turn);
}

/** Plays the turns in order, each with the agent's own earlier answers. The last answer is the output. */
export async function converse(
  agent: CalledAgent,
  input: JsonObject,
  turns: Message[],
  urgency: Urgency,
): Promise<Completed | Returned> {
  const conversationId = randomUUID();
  const history: Message[] = [];
  const whole: Completed = {
    status: "completed",
    answer: { output: "" },
    trace: [],
    latencyMs: 0,
    charges: [],
  };

  function say(message: Message) {
    history.push(message);
    if (message.role !== "system")
      whole.trace.push({
        kind: message.role,
        title: message.role === "user" ? "User" : "Agent",
        detail: message.content,
      });
  }

  for (const [index, turn] of turns.entries()) {
    const before = [...history];
    say(turn);
    if (!isPlayed(turns, index)) continue;

    // Once a turn is paid for, the conversation cannot go back in the queue. It is finished, or it fails.
    const isBegun = whole.charges.length > 0;
    const failed = (message: string): Completed => ({
      ...whole,
      answer: { failure: { code: "provider_error", message } },
    });

    let result: Completed | Returned;
    try {
      const call = agent.prepare(withoutTurns(input), {
        text: turn.content,
        history: before,
        conversationId,
      });
      result = await makeCall(call, isBegun ? { ...urgency, stop: new AbortController().signal } : urgency);
    } catch (error) {
      if (isBegun) return failed(messageOf(error));
      throw error;
    }
    if (result.status === "returned")
      return isBegun ? failed(result.pauseReason ?? "The conversation was cut short.") : result;

    whole.answer = result.answer;
    whole.trace.push(...result.trace);
    whole.charges.push(...result.charges);
    whole.latencyMs = (whole.latencyMs ?? 0) + (result.latencyMs ?? 0);
    if ("failure" in result.answer) break;
    say({ role: "assistant", content: asText(result.answer.output) });
  }
  return whole;
}

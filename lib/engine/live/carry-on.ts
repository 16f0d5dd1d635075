import { randomUUID } from "node:crypto";
import type { Case } from "@/lib/core/case/cases";
import { isPlayed, turnsOf, type Message } from "@/lib/core/case/conversation";
import { asText } from "@/lib/core/values/json";
import type { CalledAgent, Turn } from "../agents/agent";
import type { Returned, Watched } from "../calls/call";
import { withoutTurns } from "../converse";
import type { Outcome } from "../evaluators/sample";
import { invoke, questionIn } from "../invoke";
import type { Invoked } from "../restorable-secrets";

/** How an app knows a conversation again. */
export type Session = Pick<Turn, "conversationId" | "sessionId" | "hasContext">;

export interface Answered {
  outcome: Outcome;
  /** Left out where the app cannot know of what was said, except from the history. */
  session?: Session;
}

/** All that was said up to the case's own answer. */
function opening({ input }: Case, { conversation = [] }: Outcome, hasUser: boolean): Message[] {
  const turns = turnsOf(input);
  if (!hasUser && !turns) return [{ role: "user", content: questionIn(input) }];
  if (!hasUser && turns?.filter((_, index) => isPlayed(turns, index)).length === 1) return turns;
  // Only the trace has the agent's answers to the earlier turns.
  return conversation.flatMap(({ role, content }) =>
    role === "user" || role === "assistant" ? [{ role, content }] : [],
  );
}

/** The turn that follows `answers`: the case's own answer, and then one to each of the first `followUps`. */
function nextTurn(item: Case, answers: Answered[], followUps: string[], hasUser: boolean): Turn | undefined {
  const first = answers[0];
  const last = answers.at(-1);
  if (!first || !last) return undefined;

  const since = answers.flatMap(({ outcome }, index): Message[] => [
    { role: "assistant", content: asText(outcome.output) },
    { role: "user", content: followUps[index] ?? "" },
  ]);
  return {
    text: since.at(-1)?.content ?? "",
    history: [...opening(item, first.outcome, hasUser), ...since.slice(0, -1)],
    toolUse: [],
    followsQuestion: !hasUser && !turnsOf(item.input),
    ...(last.session ?? { conversationId: randomUUID(), sessionId: null, hasContext: true }),
  };
}

/** Gets the next answer: to the case itself if there is none yet, and otherwise to the next of `followUps`. */
export async function carryOn(
  agent: CalledAgent,
  item: Case,
  { answers, followUps }: { answers: Answered[]; followUps: string[] },
  urgency: Watched,
): Promise<(Invoked & { session?: Session }) | Returned> {
  const next = nextTurn(item, answers, followUps, !!agent.user);
  let session: Session | undefined;

  const prepare: CalledAgent["prepare"] = (input, turn = next) => {
    const call = agent.prepare(input, turn);
    return {
      ...call,
      async run(send) {
        const reply = await call.run(send);
        const sessionId =
          ("output" in reply.answer ? reply.answer.sessionId : null) ?? turn?.sessionId ?? null;
        const { conversationId = randomUUID(), hasContext = sessionId === null } = turn ?? {};
        session = { conversationId, sessionId, hasContext };
        return reply;
      },
    };
  };

  const asked = next ? { ...item, input: withoutTurns(item.input) } : item;
  const result = await invoke(
    { ...agent, prepare, user: next ? undefined : agent.user },
    { attemptId: item.id, case: asked },
    urgency,
  );
  return result.status === "returned" ? result : { ...result, session };
}

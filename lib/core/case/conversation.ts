import { invalid } from "../errors";
import { own, tryParseJson, type Json, type JsonObject } from "../values/json";
import { readMessages, type Message } from "./chat-messages";

export type { Message };

/** A list, or a CSV cell that holds one. Undefined for anything else, such as a count of turns. */
function listOfTurns(value: Json | undefined): Json[] | undefined {
  const list =
    typeof value === "string" && value.trimStart().startsWith("[") ? (tryParseJson(value) ?? [null]) : value;
  return Array.isArray(list) ? list : undefined;
}

const MAX_TURNS = 100;

/** A case's conversation, or undefined where it is a single question. */
export function turnsOf(input: JsonObject): Message[] | undefined {
  const list = listOfTurns(own(input, "turns"));
  if (!list) return undefined;

  const read = readMessages(list);
  if ("fault" in read) throw invalid(`In its “turns”, ${read.fault}.`);
  const { messages } = read;
  const played = messages.filter((_, index) => isPlayed(messages, index));
  if (
    !isPlayed(messages, messages.length - 1) ||
    played.length > MAX_TURNS ||
    !messages.some(({ role }) => role === "user")
  ) {
    throw invalid(
      `Its “turns” must have up to ${MAX_TURNS} for the agent to answer, and end with the user's or with a tool's result.`,
    );
  }
  return messages;
}

/**
 * Whether the agent answers after this message. A user's turn that the case itself answers is only context, and so
 * is a tool's result, unless the case ends with it.
 */
export function isPlayed(turns: Message[], index: number): boolean {
  const role = turns[index]?.role;
  const next = turns[index + 1]?.role;
  return role === "tool" ? next === undefined : role === "user" && next !== "assistant";
}

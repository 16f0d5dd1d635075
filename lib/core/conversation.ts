import { invalid } from "./errors";
import { isJsonObject, own, tryParseJson, type Json, type JsonObject } from "./json";

export type Message = { role: "system" | "user" | "assistant"; content: string };

function messageOf(turn: Json): Message | undefined {
  if (typeof turn === "string") return { role: "user", content: turn };
  if (!isJsonObject(turn) || typeof turn.content !== "string") return undefined;
  const { role = "user", content } = turn;
  return role === "user" || role === "assistant" || role === "system" ? { role, content } : undefined;
}

/** A list, or a CSV cell that holds one. Undefined for anything else, such as a count of turns. */
function listOfTurns(value: Json | undefined): Json[] | undefined {
  const list =
    typeof value === "string" && value.trimStart().startsWith("[") ? (tryParseJson(value) ?? [null]) : value;
  return Array.isArray(list) ? list : undefined;
}

/** The messages of a `turns` value, or undefined unless every one can be read. */
export function messagesIn(value: Json | undefined): Message[] | undefined {
  const messages = listOfTurns(value)?.map(messageOf);
  return messages?.every((message) => message !== undefined) ? messages : undefined;
}

const MAX_TURNS = 100;

/** A case's conversation, or undefined where it is a single question. */
export function turnsOf(input: JsonObject): Message[] | undefined {
  if (!listOfTurns(own(input, "turns"))) return undefined;

  const turns = messagesIn(own(input, "turns"));
  if (turns?.at(-1)?.role !== "user" || turns.length > MAX_TURNS) {
    throw invalid(
      `Its “turns” must be up to ${MAX_TURNS} texts, or messages with a role and content, and end with the user's.`,
    );
  }
  return turns;
}

/** Whether the agent answers this turn. A user's turn that the case itself answers is only context. */
export function isPlayed(turns: Message[], index: number): boolean {
  return turns[index]?.role === "user" && turns[index + 1]?.role !== "assistant";
}

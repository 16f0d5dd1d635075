import { readMessages } from "../case/chat-messages";
import { tryParseJson } from "../values/json";

/** The column that makes a case a conversation. */
export const TURNS_COLUMN = "input.turns";

export const SPEAKER_NAMES = { user: "User", assistant: "Agent", system: "System", tool: "Tool" };

/** A JSON list of turns as one line to read. Undefined for any other text. */
export function turnsText(json: string): string | undefined {
  const list = tryParseJson(json.trim());
  const read = Array.isArray(list) && list.length > 0 ? readMessages(list) : undefined;
  if (!read || "fault" in read) return undefined;
  return read.messages.map(({ role, content }) => `${SPEAKER_NAMES[role]}: ${content}`).join(" · ");
}

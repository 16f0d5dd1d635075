import type { Endpoint } from "./endpoint";

/** A shorter key may be a placeholder such as "anything", which an answer can hold as an ordinary word. */
const SHORTEST_SECRET = { app: 8, provider: 12 };

/** Matches a character as it is, and as JSON or a URL may write it. */
function spellingsOf(character: string): string {
  const hex = character.charCodeAt(0).toString(16).padStart(2, "0");
  const anyCase = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  return /[a-z\d]/i.test(character) ? character : `(?:\\\\?\\x${hex}|\\\\u00${anyCase}|%${anyCase})`;
}

/** Takes the key out of what a server sent back. In an answer, a short key counts only as a bearer token. */
export function hideKey(text: string, { apiKey, kind }: Endpoint, isAnswer = false): string {
  if (!apiKey) return text;

  const mayBeWord = isAnswer && apiKey.length < SHORTEST_SECRET[kind === "http" ? "app" : "provider"];
  return text.replace(
    new RegExp((mayBeWord ? "(?<=Bearer )" : "") + [...apiKey].map(spellingsOf).join(""), "g"),
    "[key]",
  );
}

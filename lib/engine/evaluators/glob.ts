// Globs for a workspace's files. They become RE2 patterns, since they are also matched on the server.
import { invalid } from "@/lib/core/errors";
import { own } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { compilePattern, escapePattern } from "../pattern";

const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

const TOKEN = /\\.|\*\*\/|\*\*|\{(?:\\.|[^\\{}])*,(?:\\.|[^\\{}])*\}|\[!?[\w.-]+\]|./gsu;

/** Negation, extended globs, nested braces, a step out of the workspace, and Windows' separator. */
const UNSUPPORTED = /^!|(?<!\\)(?:[!*+?]\(|@\([^)]*\||\{[^}]*\{)|(?:^|\/)\.\.(?:\/|$)|(?<!\\)\\[\p{L}\p{N}]/u;

function patternOfToken(token: string): string {
  if (token.length > 1 && token.startsWith("\\")) return escapePattern(token.slice(1));
  if (token.length > 1 && token.startsWith("{")) {
    const options = token.slice(1, -1).split(/(?<!\\), */);
    return `(?:${options.map(patternOf).join("|")})`;
  }
  // Folder names such as [id] are common, so brackets also match literally.
  if (token.length > 1 && token.startsWith("[")) {
    const isClass = /^\[!?(?:[\w.]|a-z|A-Z|0-9)+\]$/.test(token);
    return `(?:${escapePattern(token)}${isClass ? `|${token.replace("[!", "[^/")}` : ""})`;
  }
  return own(WILDCARDS, token) ?? escapePattern(token);
}

const patternOf = (glob: string): string => (glob.match(TOKEN) ?? []).map(patternOfToken).join("");

/** `*` is any part of a name, `**` any number of folders and `{a,b}` either. A folder's name stands for its files. */
export function globTest(glob: string): (path: string) => boolean {
  if (UNSUPPORTED.test(glob))
    throw invalid(
      `The glob ${quote(glob)} cannot be read. It can use *, **, ?, [abc] and {a,b}, with / between folders.`,
    );

  const relative = glob.replace(/^\.?\/|^\.$|(?<!\\)\/$/g, "") || "**";
  const inside = relative.includes("*") && !glob.endsWith("/") ? "" : "(?:/.*)?";
  const pattern = compilePattern(`^${patternOf(relative)}${inside}$`);
  return (path) => pattern.test(path);
}

// Terminals act on control characters, and CI services act on commands that they find in a job's log.

/** Control characters, and those that end a line or turn text round. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Anywhere in a line: GitHub's `##[error]`, Azure's `##vso[task…]` and TeamCity's `##teamcity[…]`. */
const BRACKET_OF_COMMAND = /(?<=##(?:vso|teamcity)?)\[/gi;

/** Users' text on one line, with nothing in it that a terminal acts on. */
export function printable(text: string): string {
  return text.replace(CONTROL, " ");
}

/** With a backslash in each command. It must be visible: GitHub's matching passes over zero-width characters. */
export function withoutCommands(line: string): string {
  return line.replace(/^(\s*)::/, "$1\\::").replace(BRACKET_OF_COMMAND, "\\[");
}

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON that reads back the same, and has neither a control character nor a command. */
export function printableJson(json: string): string {
  return json
    .replace(CONTROL, (character) => (character === "\n" ? character : escaped(character)))
    .replace(BRACKET_OF_COMMAND, escaped);
}

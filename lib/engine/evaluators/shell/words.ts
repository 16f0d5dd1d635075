import { forEachChild, type CommandArgument, type Redirection, type SyntaxNode, type WordPart } from "unbash";

/** The variables whose values the script itself gives. */
export type Variables = Map<string, string>;

/** Whether a word still holds a variable or a substitution, whose value only the shell knew. */
export const isUnresolved = (word: string) => /[$`]|^<\(/.test(word);

const UNQUOTED_BLANKS = /[ \t\n]+/g;

/** Separates words inside one string, since no argument can hold this character. */
const WORD_BREAK = "\0";

function expandPart(part: WordPart, variables: Variables, isQuoted: boolean): string {
  if (part.type === "DoubleQuoted" || part.type === "LocaleString")
    return part.parts.map((inner) => expandPart(inner, variables, true)).join("");
  if ("value" in part) return part.value;

  const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? "";
  const value = variables.get(name);
  if (value === undefined) return part.text;
  return isQuoted ? value : value.replace(UNQUOTED_BLANKS, WORD_BREAK);
}

/** An argument as one text, without its quotes and with the known variables filled in. */
export function valueOf(argument: CommandArgument, variables: Variables): string {
  return wordsOf(argument, variables).join(" ");
}

/** The arguments that a program gets from one word of the script. */
export function wordsOf(argument: CommandArgument, variables: Variables): string[] {
  if (argument.type === "Assignment") return [`${argument.name}=${assignedBy(argument, variables)}`];
  if (!argument.parts) return [argument.value];

  const expanded = argument.parts.map((part) => expandPart(part, variables, false)).join("");
  const isQuoted = /["']/.test(argument.text);
  return expanded.split(WORD_BREAK).filter((word) => word !== "" || isQuoted);
}

export function assignedBy(
  { value, text, append, index }: Extract<CommandArgument, { type: "Assignment" }>,
  variables: Variables,
): string {
  const isPlain = value.type === "Word" && !append && !index;
  return isPlain ? valueOf(value, variables) : `$(${text})`;
}

function redirectionText(redirection: Redirection): string {
  const { descriptor, operator } = redirection;
  const from = descriptor?.type === "FileDescriptor" ? descriptor.value : "";
  const target = redirection.type === "HereDoc" ? redirection.delimiter : redirection.target;
  const gap = target && target.end - target.text.length > redirection.pos + `${from}${operator}`.length;
  return `${from}${operator}${gap ? " " : ""}${target?.text ?? ""}`;
}

/** A part of a script as it was typed, with single spaces, and without comments and here-documents. */
export function textOf(node: SyntaxNode): string {
  switch (node.type) {
    case "Word":
    case "Assignment":
      return node.text;
    case "Redirect":
    case "HereString":
    case "HereDoc":
      return redirectionText(node);
    case "Command":
      return [...node.prefix, ...(node.name ? [node.name] : []), ...node.suffix].map(textOf).join(" ");
    case "Pipeline":
    case "AndOr":
      return node.commands
        .map((command, index) => (index > 0 ? `${node.operators[index - 1]} ` : "") + textOf(command))
        .join(" ");
    case "Statement":
      return textOf(node.command) + (node.background ? " &" : "");
    default: {
      const children: string[] = [];
      forEachChild(node, (child) => children.push(textOf(child)));
      return children.filter(Boolean).join("; ");
    }
  }
}

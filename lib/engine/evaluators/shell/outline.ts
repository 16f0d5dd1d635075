import { parse, type Command, type SyntaxNode } from "unbash";
import { innerOf, isShell } from "./wrappers";

function argvOf({ name, args }: Command): string[] {
  return [name?.value ?? "", ...args.map((word) => (word.type === "Word" ? word.value : word.text))];
}

/** The script without a shell around the whole of it, as Codex gives each: `/bin/bash -lc '…'`. */
export function withoutOuterShell(source: string): string {
  const { commands, errors } = parse(source);
  const only = commands.length === 1 && !errors?.length ? commands[0]?.command : undefined;
  if (only?.type !== "Command" || only.prefix.length > 0 || only.redirects.length > 0) return source;

  const argv = argvOf(only);
  const [inner] = isShell(argv[0] ?? "") ? innerOf(argv) : [];
  return inner?.kind === "script" && inner.text === argv.at(-1) ? inner.text : source;
}

function leadingCommand(node: SyntaxNode | undefined): Command | undefined {
  switch (node?.type) {
    case "Command":
      return node;
    case "Statement":
      return node.background ? undefined : leadingCommand(node.command);
    case "Script":
    case "AndOr":
    case "Pipeline":
      return leadingCommand(node.commands[0]);
    default:
      return undefined;
  }
}

/** The program that the script is certain to run first, by the PATH that its shell began with. */
export function leadingProgram(source: string): string | undefined {
  const script = parse(withoutOuterShell(source));
  const command = script.errors?.length ? undefined : leadingCommand(script);
  return command?.prefix.length === 0 && command.redirects.length === 0 ? command.name?.value : undefined;
}

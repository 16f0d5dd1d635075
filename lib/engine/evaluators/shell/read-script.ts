import { posix } from "node:path";
import { forEachChild, parse, type Command, type Redirection, type SyntaxNode } from "unbash";
import { tryParseJson } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { KnownFiles } from "./known-files";
import { withoutOuterShell } from "./outline";
import { assignedBy, isUnresolved, textOf, valueOf, wordsOf, type Variables } from "./words";
import { innerOf, programName, type Inner } from "./wrappers";

// Finds the commands of a shell script without running it. Every branch counts, taken or not.

export interface ShellCommand {
  /** The program's bare name, and its arguments without their quotes. */
  argv: string[];
  /** Other spellings of the command, such as with its quotes and redirections. */
  spellings: string[];
  /** The working folder after any `cd`, relative to where the script began. */
  folder: string;
  /** The files redirected into the command with `<`. */
  inputFiles: string[];
  input?: string;
  redirectsToFile: boolean;
}

export interface ScriptReading {
  /** In order. A wrapper such as `sudo` comes before the command that it runs. */
  commands: ShellCommand[];
  /** Pipelines and whole scripts, without their comments. */
  lines: string[];
  /** Texts whose commands cannot be determined, such as a script with a syntax error. */
  unreadable: Set<string>;
}

interface Scope {
  reading: ScriptReading;
  files: KnownFiles;
  /** The script that the agent gave, or the file that is being read. */
  source: string;
  /** The state that changes as the script runs. */
  shell: { variables: Variables; folder: string };
  /** Standard input, where its text is known. */
  input?: string;
  depth: number;
  budget: { characters: number };
}

// Loops, variables and recursive scripts multiply the work. These limits keep it in proportion to the input.
const MAX_DEPTH = 16;
const MAX_VALUE_LENGTH = 10_000;
const SPARE_CHARACTERS = 1_000_000;

const WRITING_OPERATORS = new Set([">", ">>", ">|", "&>", "&>>", ">&", "<>"]);

const INTERPRETER = /^(?:node|deno|bun|tsx|python[\d.]*|ruby|perl|php|awk)$/;

const STARTS_PROGRAM =
  /subprocess|child_process|execa|Bun\.spawn|Deno\.Command|\b(?:system|popen|shell_exec) *[("']/;

const pathIn = (folder: string, path: string) => (path.startsWith("/") ? path : posix.join(folder, path));

function giveUp({ reading }: Scope, text: string): void {
  reading.unreadable.add(text);
}

/** Charges these characters to the reading budget, and returns whether the budget allows them. */
function canAfford(scope: Scope, characters: number): boolean {
  scope.budget.characters -= characters + 1;
  const isAffordable = scope.budget.characters > 0 && scope.depth < MAX_DEPTH;
  if (!isAffordable) giveUp(scope, scope.source);
  return isAffordable;
}

function targetsOf(redirects: readonly Redirection[], isWanted: (operator: string) => boolean, scope: Scope) {
  return redirects
    .flatMap(
      (redirect) => (redirect.type === "Redirect" && isWanted(redirect.operator) && redirect.target) || [],
    )
    .map((target) => valueOf(target, scope.shell.variables))
    .filter((target) => !/^(?:\d*-?|\/dev\/.*|>\(.*)$/s.test(target))
    .map((target) => pathIn(scope.shell.folder, target));
}

const filesWritten = (redirects: readonly Redirection[], scope: Scope) =>
  targetsOf(redirects, (operator) => WRITING_OPERATORS.has(operator), scope);

function contentsOf(paths: string[], scope: Scope): string | undefined {
  if (!canAfford(scope, 0)) return undefined;
  const versions = paths.flatMap((path) => scope.files.versionsOf(path));
  const contents = versions.join("\n");
  return versions.length > 0 && canAfford(scope, contents.length) ? contents : undefined;
}

function inputOf(redirects: readonly Redirection[], scope: Scope): string | undefined {
  const given = redirects.findLast(({ type }) => type !== "Redirect");
  if (given?.type === "HereString") return given.target && valueOf(given.target, scope.shell.variables);
  if (given?.type !== "HereDoc") return undefined;
  return given.delimiter?.quoted ? given.body.text : given.body.text.replace(/\\([$`\\])/g, "$1");
}

/** What a command prints, for the few commands whose arguments determine it. */
function outputOf({ argv: [program, ...args], input, folder }: ShellCommand, scope: Scope) {
  const operands = args.filter((word) => !/^-\w*$/.test(word));
  if (program === "echo") return operands.join(" ").replaceAll("\\n", "\n");
  if (program === "printf") return operands.join("\n").replace(/\\n|%s/g, "\n");
  if (program === "tee" || (program === "cat" && operands.length === 0)) return input;
  if (program !== "cat") return undefined;
  return contentsOf(
    operands.map((path) => pathIn(folder, path)),
    scope,
  );
}

function runFile(path: string, isForShell: boolean, scope: Scope): void {
  if (isUnresolved(path)) return giveUp(scope, scope.source);
  for (const source of scope.files.versionsOf(pathIn(scope.shell.folder, path))) {
    const hasOtherInterpreter = /^#!(?!.*\b(?:ba|z|da|k)?sh\b)/.test(source);
    if (isForShell || !hasOtherInterpreter) runScript(source, { ...scope, source });
    else if (STARTS_PROGRAM.test(source)) giveUp(scope, source);
  }
}

function runPackageScript(name: string, args: string[], scope: Scope): void {
  for (const manifest of scope.files.versionsOf(pathIn(scope.shell.folder, "package.json"))) {
    const scripts = Object.entries(valueAtPath(tryParseJson(manifest) ?? null, "scripts") ?? {});
    for (const [key, text] of scripts) {
      if (![`pre${name}`, name, `post${name}`].includes(key)) continue;
      const source = [text, ...(key === name ? args : [])].join(" ");
      runScript(source, { ...scope, source });
    }
  }
}

function runInner(inner: Inner, outer: ShellCommand, given: Scope): void {
  const [program] = outer.argv;
  const isSameShell = program === "source" || program === "." || program === "eval";
  const shell = isSameShell ? given.shell : { ...given.shell };
  const scope = { ...given, shell, input: outer.input, depth: given.depth + 1 };

  switch (inner.kind) {
    case "command":
      return void runCommand(inner.argv, { ...outer, spellings: [] }, scope);
    case "script":
      return runScript(inner.text, scope);
    case "file":
      return runFile(inner.path, programName(inner.path) !== program, scope);
    case "package_script":
      return runPackageScript(inner.name, inner.args, scope);
    case "input":
      if (outer.input === undefined) return giveUp(scope, scope.source);
      return runScript(outer.input, { ...scope, input: undefined });
    case "unknown":
      return giveUp(scope, `${outer.argv.join(" ")}\n${outer.input ?? ""}`);
  }
}

/** An interpreter's code is no shell script, but may start one. */
function noteForeignCode({ argv: [program = "", ...args], input = "", folder }: ShellCommand, scope: Scope) {
  if (!INTERPRETER.test(program)) return;
  const programs = args.flatMap((path) => scope.files.versionsOf(pathIn(folder, path)));
  for (const code of [args.join(" "), input, ...programs]) if (STARTS_PROGRAM.test(code)) giveUp(scope, code);
}

function runCommand(words: string[], about: Omit<ShellCommand, "argv">, scope: Scope): ShellCommand {
  const [program = "", ...args] = words;
  const spelling = words.join(" ");
  const argv = [programName(program), ...args];
  const command = { ...about, argv, spellings: [...about.spellings, spelling] };
  if (!canAfford(scope, spelling.length + about.folder.length)) return command;

  scope.reading.commands.push(command);
  if (isUnresolved(programName(program)) || /\$\(|`/.test(program)) giveUp(scope, scope.source);
  if (program === "cd") scope.shell.folder = pathIn(scope.shell.folder, args.at(-1) ?? "~");
  noteForeignCode(command, scope);
  for (const inner of innerOf(words)) runInner(inner, command, scope);
  return command;
}

function assign({ shell: { variables } }: Scope, name: string, value: string): void {
  if (isUnresolved(value) || value.length > MAX_VALUE_LENGTH) variables.delete(name);
  else variables.set(name, value);
}

/** Records a command, and returns what it prints if that is known. */
function visitCommand(node: Command, scope: Scope): string | undefined {
  // Substitutions run first.
  forEachChild(node, (child) => visit(child, scope));

  const { variables, folder } = scope.shell;
  const typed = [...(node.name ? [node.name] : []), ...node.args];
  const words = typed.flatMap((word) => wordsOf(word, variables));
  for (const part of [...node.prefix, ...node.args])
    if (part.type === "Assignment") assign(scope, part.name, assignedBy(part, variables));

  const inputFiles = targetsOf(node.redirects, (operator) => operator === "<", scope);
  const written = filesWritten(node.redirects, scope);
  const command = runCommand(
    words,
    {
      spellings: [textOf(node), [...typed, ...node.redirects].map(textOf).join(" ")],
      input: inputOf(node.redirects, scope) ?? contentsOf(inputFiles, scope) ?? scope.input,
      redirectsToFile: written.length > 0,
      folder,
      inputFiles,
    },
    scope,
  );

  const output = outputOf(command, scope);
  if (command.argv[0] === "tee") written.push(...words.slice(1).map((path) => pathIn(folder, path)));
  if (output !== undefined && canAfford(scope, output.length))
    for (const path of written) scope.files.add(path, output);
  return output;
}

function isMalformed(node: SyntaxNode): boolean {
  if (node.type === "Script") return Boolean(node.errors?.length);
  // The parser reports no error for a `${ command` that is never closed.
  return node.type === "CommandExpansion" && !/[)}`]$/.test(node.text);
}

function visit(node: SyntaxNode, scope: Scope): string | undefined {
  if (node.type === "Command") return visitCommand(node, scope);

  if (isMalformed(node)) {
    giveUp(scope, scope.source);
  } else if (node.type === "Pipeline") {
    scope.reading.lines.push(textOf(node));
    let { input } = scope;
    for (const command of node.commands) input = visit(command, { ...scope, input });
  } else if (node.type === "For" && node.wordlist?.length) {
    for (const word of node.wordlist) visit(word, scope);
    for (const value of node.wordlist.flatMap((word) => wordsOf(word, scope.shell.variables))) {
      if (!canAfford(scope, node.end - node.pos)) break;
      assign(scope, node.name.value, value);
      visit(node.body, scope);
    }
  } else if (node.type === "Redirected") {
    const { folder } = scope.shell;
    if (filesWritten(node.redirects, scope).length > 0)
      scope.reading.commands.push({ argv: [], spellings: [], inputFiles: [], redirectsToFile: true, folder });
    const input = inputOf(node.redirects, scope) ?? scope.input;
    forEachChild(node, (child) => visit(child, { ...scope, input }));
  } else {
    const isSubshell = node.type === "Subshell" || node.type === "CommandExpansion";
    const inner = isSubshell ? { ...scope, shell: { ...scope.shell } } : scope;
    forEachChild(node, (child) => visit(child, inner));
  }
  return undefined;
}

function runScript(text: string, scope: Scope): void {
  if (!canAfford(scope, text.length)) return;
  const script = parse(text);
  // What the parser recovers from a syntax error may not be what the shell ran, nor all of it.
  if (script.errors?.length) return giveUp(scope, text);

  let whole = "";
  for (const [index, statement] of script.commands.entries()) {
    const gap = text.slice(script.commands[index - 1]?.end, statement.pos);
    const separator = gap.includes("\n") ? "\n" : "; ";
    whole += (index > 0 ? separator : "") + textOf(statement);
    scope.reading.lines.push(textOf(statement));
  }
  scope.reading.lines.push(whole);
  visit(script, scope);
}

/** Finds a script's commands, and adds to `files` what it is seen to write. */
export function readScript(given: string, files: KnownFiles): ScriptReading {
  const source = withoutOuterShell(given);
  const reading: ScriptReading = { commands: [], lines: [], unreadable: new Set() };
  runScript(source, {
    reading,
    files,
    source,
    shell: { variables: new Map(), folder: "." },
    depth: 0,
    budget: { characters: MAX_DEPTH * source.length + SPARE_CHARACTERS },
  });
  return reading;
}

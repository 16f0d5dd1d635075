import { posix } from "node:path";
import { specField } from "@/lib/core/case/spec";
import { invalid } from "@/lib/core/errors";
import type { ToolCall } from "@/lib/core/trace/tool-call";
import { asText, scalarsIn, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { clip, quote, shellQuoted } from "@/lib/core/values/text";
import { required, type Sample } from "./sample";
import { KnownFiles } from "./shell/known-files";
import { readScript, type ShellCommand } from "./shell/read-script";

// What an agent did, read from its tool calls. The names are those of the common coding agents, and our own.

const WRITING_TOOL = /^(?:write|edit|multiedit|notebookedit|apply_patch|file_change|write_file|edit_file)$/i;

const READING_TOOL = /^(?:read|read_file)$/i;

const SHELL_TOOL =
  /^(?:bash|monitor|terminal|(?:local_)?shell|command_execution|(?:exec|execute|run|shell|run_shell|run_terminal)_(?:command|cmd))$/i;

const SKILL_FILE = /(?:^|\/)skills\/(?:.*\/)?([^/]+)\/SKILL\.md$/;

const READING_PROGRAMS = new Set(["cat", "sed", "awk", "head", "tail", "nl", "less", "more", "bat"]);

const WRITING_PROGRAMS = new Set("cp mv rm ln mkdir rmdir touch truncate tee patch apply_patch".split(" "));

/** Code that writes files, in a program that is given on the command line. */
const WRITING_CODE = /\b(?:write|append)File|\.write_(?:text|bytes)\(|\bopen\([^)]*, *['"][wa]/;

export interface Act {
  skills: string[];
  /** The spellings of one shell command. A script's last command also has the script's lines. */
  commands: string[];
  /** Texts that may have run other commands. */
  unreadable: string[];
  isWrite: boolean;
}

const NOTHING: Act = { skills: [], commands: [], unreadable: [], isWrite: false };

const skillAt = (path: string) => SKILL_FILE.exec(path)?.[1] ?? [];

function isWrite({ argv: [program = "", ...args], input = "", redirectsToFile }: ShellCommand): boolean {
  if (redirectsToFile || WRITING_PROGRAMS.has(program)) return true;
  if (program === "git") return ["apply", "mv", "rm"].includes(args[0] ?? "");
  if (program === "sed" || program === "perl")
    return args.some((word) => /^(?:-[a-zE]*i|--in-place)/.test(word));
  return /^(?:node|python)/.test(program) && WRITING_CODE.test(`${args.join(" ")}\n${input}`);
}

function skillsRead({ argv: [program = "", ...args], inputFiles, folder }: ShellCommand, printed: string) {
  if (!READING_PROGRAMS.has(program)) return [];
  const isAbsent = (path: string) => printed.includes(`${path}: No such file`);
  const named = args.filter((path) => path.endsWith("SKILL.md") && !isAbsent(path));
  return [...named.map((path) => posix.join(folder, path)), ...inputFiles].flatMap(skillAt);
}

export function commandLineOf(words: Json[]): string {
  const texts = words.map((word) => asText(word));
  return texts.map((text) => (/^[\w./:@-]+$/.test(text) ? text : shellQuoted(text))).join(" ");
}

/** The script in a shell tool's arguments. If no known argument holds it, every string in them counts as one. */
function scriptIn({ arguments: given }: ToolCall): string {
  const script = valueAtPath(given, "command") ?? valueAtPath(given, "cmd") ?? given;
  if (Array.isArray(script)) return commandLineOf(script);
  return scalarsIn(script)
    .filter((item) => typeof item === "string")
    .join("\n");
}

function shellActs(call: ToolCall, files: KnownFiles): Act[] {
  const { commands, lines, unreadable } = readScript(scriptIn(call), files);
  const printed = asText(call.result ?? "");

  const acts = commands.map((command, index): Act => {
    // A script's exit code is that of its last command.
    const hasFailed = call.failed && index === commands.length - 1;
    const writes = isWrite(command);
    return {
      skills: writes || hasFailed ? [] : skillsRead(command, printed),
      commands: [...new Set([command.argv.join(" "), ...command.spellings])],
      unreadable: [],
      isWrite: writes,
    };
  });
  const last = acts.pop() ?? NOTHING;
  return [...acts, { ...last, commands: [...last.commands, ...lines], unreadable: [...unreadable] }];
}

/** A plugin's skill is also known without the plugin's name, and any skill by its folder's. */
function skillNames(name: string, path: string): string[] {
  const bare = name.replace(/^\//, "");
  return [bare, bare.slice(bare.lastIndexOf(":") + 1), skillAt(path)].flat();
}

/** The actions in a tool call: one, or one for each shell command. Reading a skill's file counts as using the skill. */
function actsIn(call: ToolCall, files: KnownFiles): Act[] {
  const { name, failed, blocked } = call;
  if (blocked) return [];
  if (SHELL_TOOL.test(name)) return shellActs(call, files);

  const argument = (key: string) => asText(valueAtPath(call.arguments, key) ?? "");
  const path = argument("file_path") || argument("path");
  if (WRITING_TOOL.test(name)) {
    if (!failed && argument("content")) files.add(path, argument("content"));
    return [{ ...NOTHING, isWrite: true }];
  }
  if (failed) return [];
  if (name === "Skill") return [{ ...NOTHING, skills: skillNames(argument("skill"), path) }];
  return READING_TOOL.test(name) ? [{ ...NOTHING, skills: [skillAt(path)].flat() }] : [];
}

const actsBySample = new WeakMap<Sample, Act[]>();

/** All that the agent did, in order. */
export function actsOf(sample: Sample): Act[] {
  const known = actsBySample.get(sample);
  if (known) return known;

  const files = new KnownFiles();
  for (const tree of [specField(sample.case, "workspace"), sample.workspace?.changes])
    for (const [path, content] of Object.entries(tree ?? {}))
      if (typeof content === "string") files.add(path, content);

  const acts = required(sample, "toolCalls").flatMap((call) => actsIn(call, files));
  actsBySample.set(sample, acts);
  return acts;
}

/** How many words, starting from each word of an unreadable script, are tried as a command. */
const LOOSE_WORDS = 24;

/** Whether the command could start at any word of the text, ignoring quotes and other syntax. */
function mayRun(text: string, isMatch: (command: string) => boolean): boolean {
  const words = text
    .replace(/\\\n|["']/g, "")
    .split(/[\s\\`$(){}[\],;|&=]+/)
    .filter(Boolean);
  const isStart = (word: string, at: number) => {
    const rest = words.slice(at + 1, at + LOOSE_WORDS);
    return [...new Set([word, posix.basename(word)])].some((first) => isMatch([first, ...rest].join(" ")));
  };
  return isMatch(text) || words.some(isStart);
}

/** Whether the agent ran a matching command. Throws an `AppError` if that depends on a script that cannot be read. */
export function hasRun(sample: Sample, isMatch: (command: string) => boolean): boolean {
  const { toolCalls, standInCalls } = sample;
  // For an agent that shows no tool calls, the stand-ins' log is enough.
  const acts = standInCalls && !toolCalls ? [] : actsOf(sample);
  const commands = [...acts.flatMap((act) => act.commands), ...(standInCalls ?? [])];
  if (commands.some(isMatch)) return true;

  const suspect = acts.flatMap(({ unreadable }) => unreadable).find((text) => mayRun(text, isMatch));
  if (suspect === undefined) return false;
  throw invalid(
    `Whether it ran the command cannot be told from ${quote(clip(suspect.trim(), 200))}. A stand-in sees every call.`,
  );
}

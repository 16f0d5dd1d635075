import { asText, valueAtPath } from "@/lib/core/json";
import type { Outcome } from "./sample";
import { commandsIn, scriptOf } from "./shell";

// What an agent did, read from its tool calls. The names are Claude Code's, Codex's and our own.

const WRITING_TOOLS = new Set([
  "Write",
  "Edit",
  "MultiEdit",
  "NotebookEdit",
  "file_change",
  "write_file",
  "edit_file",
]);

const SHELL_TOOLS = new Set(["Bash", "command_execution"]);

const SKILL_FILE = /(?:^|[/\s"'])skills\/([\w.-]+)\/SKILL\.md/g;

const WRITING_COMMAND =
  /^(?:cp|mv|rm|mkdir|touch|tee|patch|apply_patch|git apply|sed -i)\b|(?:^|[^\d&=>-])>>? *(?!\/dev\/null)[^\s&>]/;

/** In a program that is given on the command line. */
const WRITING_CODE = /\b(?:write|append)File|\.write_(?:text|bytes)\(|\bopen\([^)]*, *\\?['"][wa]/;

export interface Act {
  skills: string[];
  /** The forms of a command of the shell and, where that is its last, the whole script. */
  commands: string[];
  isWrite: boolean;
}

const skillsIn = (text: string) => Array.from(text.matchAll(SKILL_FILE), ([, skill = ""]) => skill);

/** One for a tool call, or one for each command that it gave to the shell. An agent can use a skill by reading its file. */
export function actsIn({ name, arguments: given, failed }: NonNullable<Outcome["toolCalls"]>[number]): Act[] {
  const argument = (key: string) => asText(valueAtPath(given, key) ?? "");
  if (!SHELL_TOOLS.has(name)) {
    const read = ["Read", "read_file"].includes(name) ? `${argument("file_path")} ${argument("path")}` : "";
    const skills = name === "Skill" ? [argument("skill")] : skillsIn(read);
    return [{ skills: failed ? [] : skills, commands: [], isWrite: WRITING_TOOLS.has(name) }];
  }

  const script = scriptOf(argument("command"));
  const commands = commandsIn(script);
  return commands.map(({ text, unquoted, forms }, index) => {
    const isLast = index === commands.length - 1;
    const isWrite =
      WRITING_COMMAND.test(unquoted) ||
      (/^(?:node|python)/.test(text) && WRITING_CODE.test(argument("command")));
    // A script's exit code is that of its last command.
    const isRead = /^(?:cat|sed|head|nl|less)\b/.test(text) && !isWrite && !(failed && isLast);
    return { skills: isRead ? skillsIn(text) : [], commands: isLast ? [...forms, script] : forms, isWrite };
  });
}

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Files } from "@/lib/core/agent/workspace";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import type { ToolCall } from "@/lib/core/trace/tool-call";
import type { CommandLine } from "./command-line";
import type { RunLocation } from "./run-command";

// Claude Code and Codex each look for skills in a folder of their own, and load one that the prompt names with no
// event to show for it.

type Format = SuiteAgentOf<"command">["trace"];

const CLAUDE_SKILLS = ".claude/skills/";

const CODEX_SKILLS = ".agents/skills/";

/** Skills may be grouped in folders. Links are followed, so the search needs a depth limit. */
const DEEPEST_SKILL = 4;

interface Skill {
  name: string;
  folder: string;
}

/** Copies skills that the guidance has only in the other program's folder to where this program looks. */
export function withSkillsInPlace(guidance: Files, format: Format): Files {
  if (format !== "claude" && format !== "codex") return guidance;
  const [own, other] = format === "claude" ? [CLAUDE_SKILLS, CODEX_SKILLS] : [CODEX_SKILLS, CLAUDE_SKILLS];
  if (Object.keys(guidance).some((name) => name.startsWith(own))) return guidance;

  const copies = Object.entries(guidance)
    .filter(([name]) => name.startsWith(other))
    .map(([name, content]) => [own + name.slice(other.length), content] as const);
  return { ...guidance, ...Object.fromEntries(copies) };
}

function skillsUnder(folder: string, depth = 0): Skill[] {
  if (depth > DEEPEST_SKILL || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const file = path.join(folder, "SKILL.md");
  if (!existsSync(file))
    return readdirSync(folder).flatMap((child) => skillsUnder(path.join(folder, child), depth + 1));

  // Both programs accept a description that is not valid YAML, so a YAML parser would refuse too much.
  const [frontMatter = ""] = /^\ufeff?---\r?\n.*?\n---/s.exec(readFileSync(file, "utf8")) ?? [];
  const name = /^name:\s*["']?([^\s"']+)/m.exec(frontMatter)?.[1];
  return [{ name: name ?? path.basename(folder), folder: path.basename(folder) }];
}

/** `/name` counts only at the very start of the prompt, and may be the skill's name or its folder's. */
function namedForClaude(prompt: string, { cwd }: RunLocation, offered: string[] | undefined): Skill[] {
  const typed = /^\/([\w.:-]+)(?:\s|$)/.exec(prompt)?.[1];
  if (!typed) return [];

  const inWorkspace = skillsUnder(path.join(cwd, CLAUDE_SKILLS)).find(
    ({ name, folder }) => typed === name || typed === folder,
  );
  const skill = inWorkspace ?? { name: typed, folder: typed };
  const isLoaded = offered ? offered.includes(skill.name) || offered.includes(skill.folder) : inWorkspace;
  return isLoaded ? [skill] : [];
}

/** `$name` counts anywhere in the prompt. */
function namedForCodex(prompts: string[], { cwd, env }: RunLocation): Skill[] {
  const typed = new Set(prompts.join("\n").match(/(?<=\$)[\w:-]+/g));
  if (typed.size === 0) return [];

  const home = env.HOME ?? os.homedir();
  const folders = [
    path.join(cwd, CODEX_SKILLS),
    path.join(cwd, ".codex/skills"),
    path.join(home, CODEX_SKILLS),
    path.join(env.CODEX_HOME ?? path.join(home, ".codex"), "skills"),
  ];
  return folders.flatMap((folder) => skillsUnder(folder)).filter(({ name }) => typed.delete(name));
}

/** The skills that the prompt made the program load, as calls of the Skill tool. */
export function skillsNamedIn(
  { argv, stdin }: CommandLine,
  format: Format,
  place: RunLocation,
  offered: string[] | undefined,
): ToolCall[] {
  const prompts = [...argv.slice(1), stdin];
  const skills = [
    ...(format === "claude" ? prompts.flatMap((prompt) => namedForClaude(prompt, place, offered)) : []),
    ...(format === "codex" ? namedForCodex(prompts, place) : []),
  ];
  return skills.map(({ name, folder }) => ({
    name: "Skill",
    arguments: { skill: name, path: `skills/${folder}/SKILL.md` },
    result: "The prompt names this skill, so it was loaded.",
  }));
}

import os from "node:os";
import { invalid } from "@/lib/core/errors";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { tryParseJson } from "@/lib/core/values/json";
import { textAt } from "@/lib/core/values/json-path";
import { quote } from "@/lib/core/values/text";
import { leadingProgram } from "@/lib/engine/evaluators/shell/outline";
import { programName } from "@/lib/engine/evaluators/shell/wrappers";
import type { CommandRun } from "../agents/run-command";
import { UNRECORDED } from "./call-log";
import { codexIndexIn } from "./codex";
import { standInNames } from "./install";

// If a stand-in is bypassed, the real program runs. These checks refuse that in advance wherever it can be foreseen.

type Config = SuiteAgentOf<"command">;

const RUNS_ELSEWHERE = new Set(["docker", "podman", "nerdctl", "kubectl", "ssh"]);

/** Codex uses bash or zsh in place of any other login shell, and those two have our hooks. */
function logsInWithPlainSh(): boolean {
  try {
    return programName(os.userInfo().shell ?? "") === "sh";
  } catch {
    // A container's user may have no account, and so no shell.
    return false;
  }
}

export function checkStandIns(config: Config): void {
  if (standInNames(config).length === 0) return;

  const { command, trace } = config;
  const program = programName(command[0] ?? "");
  if (RUNS_ELSEWHERE.has(program))
    throw invalid(
      `Stand-ins are on this machine's PATH, which does not reach through ${program}. Run Assay itself there.`,
      "standIns",
    );

  const mayLogIn = codexIndexIn(command) === -1 || /allow_login_shell\s*=\s*true/.test(command.join(" "));
  if (trace === "codex" && mayLogIn && logsInWithPlainSh())
    throw invalid(
      "Your login shell, sh, would reset PATH and run the real programs. Name codex itself in the command, without allow_login_shell=true.",
      "standIns",
    );
}

/** Why the stand-ins' record of this run cannot be trusted, if its own events show that. */
export function findBypass(config: Config, run: CommandRun, calls: string[][]): string | undefined {
  if (run.stdout.includes(UNRECORDED) || run.stderr.includes(UNRECORDED))
    return `${UNRECORDED} Let the agent's sandbox write to TMPDIR.`;
  // Other formats' events are self-reported, and need not be commands that a shell ran.
  if (config.trace !== "claude" && config.trace !== "codex") return undefined;

  const silent = standInNames(config).filter((name) => !calls.some(([called]) => called === name));
  for (const { name, input, output, status } of silent.length > 0 ? (run.events?.calls.values() ?? []) : []) {
    const given = tryParseJson(input[0]?.parts[0]?.text ?? "") ?? null;
    const isShell = name === "Bash" || name === "command_execution";
    if (!isShell || output.length === 0 || status || textAt(given, "run_in_background") === "true") continue;

    const program = leadingProgram(textAt(given, "command"));
    if (program && silent.includes(program))
      return `It ran the real ${quote(program)}, and not the stand-in. Its shell must keep the PATH that it is given.`;
  }
  return undefined;
}

import path from "node:path";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { shellQuoted } from "@/lib/core/values/text";
import { writeTree } from "../workspace/files";
import { findOnPath } from "../workspace/program";
import { openCallLog, recordingLine } from "./call-log";
import { codexIndexIn, codexOptions } from "./codex";
import { installShellHooks } from "./shell-hooks";

type Config = SuiteAgentOf<"command">;

export interface StandIns {
  /** The agent's environment, with the stand-ins first on its PATH. */
  env: Record<string, string>;
  /** Adds to the agent's command whatever it needs to keep the stand-ins first. */
  argvFor(argv: string[]): string[];
  /** The calls so far, each as the program's name and its arguments. */
  calls(): string[][];
  close(): void;
}

export function standInNames({ standIns }: Config): string[] {
  return Array.isArray(standIns) ? standIns : Object.keys(standIns);
}

const scriptOf = (lines: string[]) => Buffer.from(["#!/bin/sh", ...lines, ""].join("\n"));

/** Puts programs under `root` that record their arguments and do nothing else. */
export function installStandIns(config: Config, root: string, env: Record<string, string>): StandIns {
  const names = standInNames(config);
  if (names.length === 0) return { env, argvFor: (argv) => argv, calls: () => [], close() {} };

  const bin = path.join(root, "bin");
  // The pipe goes in the attempt's temporary folder, the one that a sandbox is most likely to leave writable.
  const pipe = path.join(root, "tmp", ".stand-in-calls");
  const hooks = installShellHooks(path.join(root, "hooks"), bin, names, env);
  const options = codexOptions(hooks);

  const scripts = new Map<string, Buffer>();
  // Also wrap Codex itself, for a user's script that starts it.
  const codex = findOnPath("codex");
  if (codex) scripts.set("codex", scriptOf([`exec ${[codex, ...options].map(shellQuoted).join(" ")} "$@"`]));

  for (const name of names) {
    const { stdout = "", exitCode = 0 } = (Array.isArray(config.standIns) ? {} : config.standIns[name]) ?? {};
    const reply = [`printf '%s' ${shellQuoted(stdout)}`, `exit ${exitCode}`];
    scripts.set(name, scriptOf([recordingLine(pipe, name), ...reply]));
  }
  writeTree(bin, scripts, { scriptsRun: true });

  const codexIndex = codexIndexIn(config.command);
  return {
    env: { ...env, ...hooks, PATH: [bin, env.PATH].filter(Boolean).join(path.delimiter) },
    argvFor: (argv) => (codexIndex === -1 ? argv : argv.toSpliced(codexIndex + 1, 0, ...options)),
    ...openCallLog(pipe),
  };
}

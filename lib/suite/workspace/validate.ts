import path from "node:path";
import type { Case } from "@/lib/core/case/cases";
import { messageOf } from "@/lib/core/errors";
import { settingsHash } from "@/lib/files/content-hash";
import { filesOfProgram } from "../agents/program-files";
import type { Suite } from "../config/read-suite";
import { writeTree, type Tree } from "./files";
import { compileArgv, environmentOf } from "./program";
import { runProcess } from "./run-process";
import { scratchFolder } from "./scratch";
import type { SuiteContext } from "./workspace";

export interface Validation {
  outcome: "passed" | "failed" | "not run";
  exitCode: number | null;
  report: string;
}

/** Changes with the validation command, and with the files that it runs. */
export async function validationHashOf(suite: Suite): Promise<string | undefined> {
  const { validation } = suite;
  if (!validation) return undefined;
  const { named, imports } = await filesOfProgram(suite, validation.command);
  return settingsHash([validation, { named, imports }]);
}

/** Runs the suite's validation command on a result. The result is paid for, so Ctrl+C waits, and nothing is thrown. */
export async function validate(
  { validation }: SuiteContext,
  item: Case,
  result: Tree | string,
): Promise<Validation | undefined> {
  if (!validation) return undefined;
  const { suite, settings } = validation;
  let report = "";
  let remove = () => {};
  try {
    const [root, removeRoot] = scratchFolder();
    remove = removeRoot;
    const cwd = typeof result === "string" ? result : path.join(root, "workspace");
    if (typeof result !== "string") writeTree(cwd, result, { scriptsRun: true });

    const { code, stoppedBy, error } = await runProcess({
      argv: compileArgv(suite, settings.command)({ ...item.input, metadata: item.metadata }),
      env: environmentOf(settings.env, root),
      cwd,
      timeoutSeconds: settings.timeoutSeconds,
      onOutput: (_, text) => (report += text),
    });
    if (error) throw error;
    return {
      outcome: code === 0 && !stoppedBy ? "passed" : "failed",
      exitCode: code,
      report: report + (stoppedBy === "timeout" ? "\nIt ran out of time." : ""),
    };
  } catch (error) {
    return { outcome: "not run", exitCode: null, report: messageOf(error) };
  } finally {
    remove();
  }
}

import os from "node:os";
import path from "node:path";
import { invalid } from "@/lib/core/errors";
import type { CodeEvaluator } from "@/lib/core/evaluator/code";
import { stringifyJson, tryParseJson, type Json } from "@/lib/core/values/json";
import { clip } from "@/lib/core/values/text";
import { findSources, hashOfSources, statOf } from "../agents/sources";
import { withAttachedFiles } from "../attachments";
import type { Suite } from "../config/read-suite";
import { checkProgram, environmentOf } from "../workspace/program";
import { runProcess } from "../workspace/run-process";
import { timedOut, type CodeGrader } from "./grader";

/** Libraries print as they load, so the reply may be only the last line. Python prints a bare boolean capitalized. */
function replyIn(printed: string): Json | undefined {
  const last = printed.trim().split("\n").at(-1) ?? "";
  const whole = tryParseJson(printed.trim());
  return whole === undefined
    ? tryParseJson(last.replace(/^(?:True|False)$/, (word) => word.toLowerCase()))
    : whole;
}

/** The files that the command may run. `python3 -m checks.tone` names one too. */
function entriesOf(command: string[], folder: string): string[] {
  const modules = command.flatMap((word, index) =>
    command[index - 1] === "-m" ? [word.replaceAll(".", "/"), `${word.replaceAll(".", "/")}.py`] : [],
  );
  const files = command.filter((word) => path.extname(word) || word.startsWith("./"));
  return [...files, ...modules].map((word) => path.resolve(folder, word));
}

/** Grades with a program, which is started in the suite's folder for each output. */
export async function commandGrader(
  { command, env, timeoutSeconds }: CodeEvaluator<"command">,
  suite: Suite,
): Promise<CodeGrader> {
  const cwd = path.resolve(suite.resolve("."));
  const [program = "", ...words] = command;
  const argv = [program.includes("/") ? path.resolve(cwd, program) : program, ...words];
  checkProgram(suite, argv);
  const missing = words.find((word) => word.startsWith("./") && !statOf(path.resolve(cwd, word)));
  if (missing) throw invalid(`${suite.resolve(missing)} does not exist.`, "command");
  if (command.some((word) => word.includes("{{")))
    throw invalid(
      "An evaluator's command is no template. It gets the case and the output on stdin.",
      "command",
    );

  return {
    hashes: { contents: hashOfSources(await findSources(entriesOf(command, cwd)), []) },
    async ask(request) {
      const printed = { stdout: "", stderr: "" };
      const { code, stoppedBy, error } = await runProcess({
        argv,
        cwd,
        timeoutSeconds,
        env: { PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1", ...environmentOf(env, os.tmpdir()) },
        stdin: `${stringifyJson(await withAttachedFiles(request as Json))}\n`,
        onOutput: (stream, text) => (printed[stream] += text),
      });
      if (error) throw error;
      if (stoppedBy)
        throw stoppedBy === "timeout" ? timedOut(timeoutSeconds) : new Error("It printed too much.");
      // A traceback ends with its cause.
      const ending = printed.stderr.trim().slice(-2000).toWellFormed();
      if (code !== 0)
        throw new Error(`It ended with ${code === null ? "a signal" : `the code ${code}`}. ${ending}`.trim());

      const reply = replyIn(printed.stdout);
      if (reply !== undefined) return reply;
      throw new Error(`It must print JSON, and printed: ${clip(printed.stdout.trim(), 500) || "nothing"}`);
    },
  };
}

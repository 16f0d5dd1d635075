import { existsSync, readFileSync } from "node:fs";
import { InvalidArgumentError, Option, type Command } from "commander";
import { TOOL_POLICIES } from "@/lib/core/agent/tool";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";

export function wholeNumber(min: number, max: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function numberUpTo(max: number) {
  return (text: string): number => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a number from 0${max === Infinity ? " up" : ` to ${max}`}.`);
  };
}

/** The token is never an option, since other users of a machine can read a command line. */
export function addServerOptions(command: Command): Command {
  return command.addOption(
    new Option("--url <address>", "the server, reached with $ASSAY_TOKEN").env("ASSAY_URL"),
  );
}

export const toolPolicyOption = () =>
  new Option("--tool-policy <policy>", "which of a model's tools may run").choices(
    Object.keys(TOOL_POLICIES),
  );

export const validationOption = () =>
  new Option("--backend-validation <mode>", "run the suite's validation command on each result").choices([
    "off",
    "preview",
  ]);

export const DEFAULT_SUITE = "assay.yaml";

const SUITE_FILE = /\.(?:ya?ml|[cm]?[jt]sx?)$/i;

/** The suite file, if one comes first, and the case ids. In `--reuse suite.yaml`, the file is no folder to reuse. */
export function splitNames(given: string[], reuse?: string | string[] | true) {
  const isReuseFile = typeof reuse === "string" && SUITE_FILE.test(reuse);
  const names = isReuseFile ? [reuse, ...given] : given;
  const [first = ""] = names;
  // A coding agent's case may be called "index.ts".
  const isFile = SUITE_FILE.test(first) && (/\.(?:ya?ml|eval\.\w+)$/i.test(first) || isSuiteInCode(first));
  return {
    file: isFile ? first : DEFAULT_SUITE,
    caseIds: names.slice(isFile ? 1 : 0),
    reuse: isReuseFile || reuse,
  };
}

const isSuiteInCode = (name: string) =>
  !existsSync(DEFAULT_SUITE) || (existsSync(name) && readFileSync(name, "utf8").includes("defineSuite"));

const list = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text.split(",").map((item) => item.trim()),
];

export function addRunOptions(command: Command): Command {
  return addServerOptions(command)
    .argument("[names...]", `the suite file (default: ${DEFAULT_SUITE}), then the ids of the cases to run`)
    .option("--agent <name>", "run only this agent; it can be repeated", list)
    .option("--model <alias>", "give the model agents this model")
    .addOption(
      new Option("--models <a,b>", "make an arm of the model agent for each alias")
        .argParser(list)
        .conflicts("model"),
    )
    .option("--runs <n>", "repetitions of each case (default: 1)", wholeNumber(1, MAX_REPETITIONS))
    .option("--concurrency <n>", "calls at once", wholeNumber(1, 256))
    .addOption(toolPolicyOption())
    .option("--output <dir>", "the result folder (default: a new one in assay-results)")
    .option("--resume", "go on with that folder, or with the newest")
    .option("--retry-failed", "resume, and send again what failed or was interrupted")
    .option(
      "--reuse [dir]",
      "take unchanged attempts and gradings from that result folder, or from the newest",
    )
    .option("--stop-early", "stop once the answer is settled")
    .option("--no-stop-early", "with --resume, run the cases that an early stop left")
    .addOption(
      new Option(
        "--transport <way>",
        "send model calls directly, or through the server with $ASSAY_VIRTUAL_KEY",
      ).choices(["direct", "proxy"]),
    )
    .addOption(validationOption())
    .option("--verbose", "print each output as it comes")
    .option("--record", "append the figures to assay-history.jsonl")
    .option("--upload", "send the results to the console")
    .option("--junit <file>", "write a JUnit report")
    .option("--markdown <file>", "write a Markdown report");
}

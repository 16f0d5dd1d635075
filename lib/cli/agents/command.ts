import { mkdirSync } from "node:fs";
import path from "node:path";
import type { TraceStep } from "@/lib/core/attempts";
import { specField } from "@/lib/core/case-spec";
import type { Case } from "@/lib/core/cases";
import { forField, messageOf } from "@/lib/core/errors";
import type { SuiteAgentOf } from "@/lib/core/schemas/suite";
import { plural, quote } from "@/lib/core/text";
import type { Files } from "@/lib/core/workspace";
import type { LocalAgent } from "@/lib/engine/agents/agent";
import { failure, type Answer } from "@/lib/engine/calls/answer";
import type { Completed, Returned } from "@/lib/engine/calls/call";
import { unsent } from "@/lib/engine/invoke";
import type { AttemptTask } from "@/lib/engine/store";
import { compileTemplate } from "@/lib/engine/template";
import { secretsAmong, without } from "../environment";
import { describeWork } from "../workspace/describe-work";
import { isPassedOver, readTree, writeTree, type Tree } from "../workspace/files";
import { checkProgram, compileArgv, environmentOf } from "../workspace/program";
import { runProcess, type Ending } from "../workspace/run-process";
import { scratchFolder } from "../workspace/scratch";
import { installStandIns } from "../workspace/stand-ins";
import { validate } from "../workspace/validate";
import { initialTree, type Surroundings } from "../workspace/workspace";
import { eventStream, type Reading } from "./event-streams";

type Config = SuiteAgentOf<"command">;

function answerOf(
  config: Config,
  { code, stoppedBy, error }: Ending,
  said: Record<"stdout" | "stderr", string>,
  reading: Reading | undefined,
  maxTurns: number,
): Answer {
  if (error) return failure("agent_failed", `It could not be started: ${error.message}`);
  if (reading && reading.turns.size > maxTurns)
    return failure("turn_limit", `It went on past ${plural(maxTurns, "turn")}.`);
  if (stoppedBy === "timeout") return failure("timeout", `It did not end within ${config.timeoutSeconds} s.`);
  if (stoppedBy === "too_large") return failure("reply_too_large", "It printed more than 32 MiB.");
  if (stoppedBy === "stop")
    return failure("invocation_indeterminate", "It was stopped midway. Only --retry-failed runs it again.");
  if (reading?.failure) return { failure: reading.failure };
  if (code !== 0)
    return failure(
      "agent_failed",
      `It ended with ${code === null ? "a signal" : `the code ${code}`}. ${said.stderr.trim().slice(-1000)}`.trim(),
    );

  if (!reading) return { output: said.stdout.replace(/\r?\n$/, "") };
  return reading.isWhole
    ? { output: reading.output ?? "" }
    : failure("stream_cut", `It ended with no last event of the format ${config.trace}.`);
}

function resultIn(workspace: string, secrets: string[]): Tree {
  const tree = readTree(workspace, (_, target) => `A link to ${target}\n`);
  for (const [name, bytes] of tree)
    if (secrets.some((secret) => bytes.includes(secret)))
      tree.set(name, Buffer.from(without(secrets, bytes.toString())));
  return tree;
}

/** Runs a program of the user's in a fresh folder for each attempt. */
export function commandAgent(config: Config, guidance: Files, around: Surroundings): LocalAgent {
  checkProgram(around.suite, config.command);
  const argvOf = compileArgv(around.suite, config.command);
  const secrets = secretsAmong(config.env);
  const stdinOf = forField("stdin", () => compileTemplate(config.stdin ?? ""));

  function prepare(item: Case) {
    const maxTurns = specField(item, "maxTurns") ?? config.maxTurns;
    const scope = { maxTurns, ...item.input };
    return { maxTurns, argv: argvOf(scope), stdin: stdinOf(scope) };
  }

  async function attempt(root: string, { case: item, onLog }: AttemptTask): Promise<Completed | Returned> {
    const { maxTurns, ...launch } = prepare(item);
    const [cwd = "", bin = "", temporary = ""] = ["workspace", "bin", "tmp"].map((name) =>
      path.join(root, name),
    );
    const given = initialTree(guidance, item);
    writeTree(cwd, given, { scriptsRun: true });
    const before = new Map([...given].filter(([name]) => !isPassedOver(name)));
    mkdirSync(temporary);
    const standInCalls = installStandIns(bin, config.standIns);

    const said = { stdout: "", stderr: "", log: "" };
    const log = (text: string) => ((said.log += text), onLog?.(text));
    const events = config.trace === "text" ? undefined : eventStream(config.trace, log);
    const turnLimit = new AbortController();

    const start = performance.now();
    const ending = await runProcess({
      ...{ ...launch, cwd, timeoutSeconds: config.timeoutSeconds },
      env: environmentOf(config.env, temporary, bin),
      stop: AbortSignal.any([around.interrupt, turnLimit.signal]),
      onOutput(stream, text) {
        said[stream] += text;
        if (events && stream === "stdout") events.add(text);
        else log(text);
        if (events && events.reading.turns.size > maxTurns) turnLimit.abort();
      },
    });
    const latencyMs = Math.round(performance.now() - start);
    if (ending.error?.code === "ENOENT" || ending.error?.code === "EACCES")
      return {
        status: "returned",
        pauseReason: `${quote(launch.argv[0] ?? "")} cannot be run (${ending.error.code}).`,
      };

    events?.end();
    const { trace = [], usage, isFatal } = events?.reading ?? {};
    let answer = answerOf(config, ending, said, events?.reading, maxTurns);
    const calls = standInCalls().map((argv) => argv.map((argument) => without(secrets, argument)));
    let after = before;
    try {
      after = resultIn(cwd, secrets);
    } catch (error) {
      answer = failure("agent_failed", `Its workspace cannot be read. ${messageOf(error)}`);
    }
    const { steps, artifacts } = describeWork(
      before,
      after,
      "failure" in answer ? undefined : await validate(around, item, cwd),
    );

    artifacts.set("log.txt", Buffer.from(said.log));
    artifacts.set(
      "commands.jsonl",
      Buffer.from(calls.map((argv) => `${JSON.stringify({ argv })}\n`).join("")),
    );
    if (events) artifacts.set("events.jsonl", Buffer.from(said.stdout));
    const unpriced = {
      connectionId: "",
      model: null,
      cachedTokens: null,
      inputPrice: null,
      outputPrice: null,
      cachedPrice: null,
    };
    return {
      ...{ status: "completed", answer, latencyMs, artifacts },
      trace: [
        ...trace,
        ...calls.map((argv): TraceStep => ({ kind: "stand_in", title: argv.join(" ") })),
        ...steps,
      ],
      // One that was ended before it gave its usage has an unknown cost, and is not free.
      charges: events
        ? [{ ...unpriced, inputTokens: null, outputTokens: null, costUsd: null, ...usage }]
        : [],
      pauseReason: isFatal && "failure" in answer ? answer.failure.message : undefined,
    };
  }

  return {
    endpoint: null,
    check: prepare,
    async run(task) {
      if (around.interrupt.aborted) return { status: "returned" };
      const [root, remove] = scratchFolder();
      return attempt(root, task)
        .catch((error: unknown) => unsent(failure("agent_failed", messageOf(error))))
        .finally(remove);
    },
  };
}

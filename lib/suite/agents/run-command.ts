import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { plural } from "@/lib/core/values/text";
import { failure, type Answer } from "@/lib/engine/calls/answer";
import { withoutSecrets } from "@/lib/engine/calls/hide-secrets";
import { keysAmong } from "../environment";
import { runProcess, type ProcessResult } from "../workspace/run-process";
import type { CommandLine } from "./command-line";
import { eventStream } from "./event-streams";
import type { EventState } from "./events/event-state";

type Config = SuiteAgentOf<"command">;

export interface RunLocation {
  cwd: string;
  env: Record<string, string>;
  /** Fires at Ctrl+C. */
  interrupt: AbortSignal;
  log(text: string): void;
}

/** One run of a command agent's program. */
export interface CommandRun extends ProcessResult {
  /** Includes any secret that the program printed. */
  stdout: string;
  stderr: string;
  /** Undefined if the program prints plain text rather than events. */
  events?: EventState;
  latencyMs: number;
}

export async function runCommand(
  { trace, timeoutSeconds }: Config,
  { argv, stdin, maxTurns }: CommandLine,
  { cwd, env, interrupt, log }: RunLocation,
): Promise<CommandRun> {
  const printed = { stdout: "", stderr: "" };
  const secrets = keysAmong(Object.keys(env));
  const events =
    trace === "text" ? undefined : eventStream(trace, (line) => log(withoutSecrets(line, secrets)));
  const turnLimit = new AbortController();

  const start = performance.now();
  const ending = await runProcess({
    argv,
    stdin,
    cwd,
    env,
    timeoutSeconds,
    stop: AbortSignal.any([interrupt, turnLimit.signal]),
    onOutput(stream, text) {
      if (stream === "stderr") printed.stderr += text;
      if (stream === "stderr" || !events) log(text);
    },
    onAnswer(text) {
      printed.stdout += text;
      events?.add(text);
      if (events && events.state.turns.size > maxTurns) turnLimit.abort();
    },
  });
  const latencyMs = Math.round(performance.now() - start);
  events?.end();
  return { ...ending, ...printed, events: events?.state, latencyMs };
}

export function answerOf(config: Config, { maxTurns }: CommandLine, run: CommandRun): Answer {
  const { code, stoppedBy, error, events } = run;
  if (error) return failure("agent_failed", `It could not be started: ${error.message}`);
  if (events && events.turns.size > maxTurns)
    return failure("turn_limit", `It went on past ${plural(maxTurns, "turn")}.`);
  if (stoppedBy === "timeout") return failure("timeout", `It did not end within ${config.timeoutSeconds} s.`);
  if (stoppedBy === "too_large") return failure("reply_too_large", "It printed more than 32 MiB.");
  if (stoppedBy === "stop")
    return failure("invocation_indeterminate", "It was stopped midway. Only --retry-failed runs it again.");
  if (events?.failure) return { failure: events.failure };
  if (code !== 0) {
    const cause = code === null ? "a signal" : `the code ${code}`;
    return failure("agent_failed", `It ended with ${cause}. ${run.stderr.trim().slice(-1000)}`.trim());
  }

  if (!events) return { output: run.stdout.replace(/\r?\n$/, "") };
  if (!events.isWhole)
    return failure("stream_cut", `It ended with no last event of the format ${config.trace}.`);
  const { output, context, truncated } = events;
  return { output: output ?? "", context, ...(truncated && { truncated }) };
}

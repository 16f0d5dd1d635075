import { mkdirSync } from "node:fs";
import path from "node:path";
import type { Files } from "@/lib/core/agent/workspace";
import { messageOf } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { newSpan, type Tracer } from "@/lib/core/trace/spans";
import { addToolCalls } from "@/lib/core/trace/tool-spans";
import { quote } from "@/lib/core/values/text";
import type { LocalAgent } from "@/lib/engine/agents/agent";
import { failure, type Answer } from "@/lib/engine/calls/answer";
import type { Completed, Returned } from "@/lib/engine/calls/call";
import { totalsOf, type Charge } from "@/lib/engine/calls/charge";
import { withoutSecrets } from "@/lib/engine/calls/hide-secrets";
import { playTurns } from "@/lib/engine/converse";
import { unsent } from "@/lib/engine/invoke";
import type { AttemptTask } from "@/lib/engine/store";
import { attachmentTree } from "../attachments";
import { keysAmong } from "../environment";
import { runWithSpans } from "../spans/receivers";
import { checkStandIns, findBypass } from "../stand-ins/guard";
import { installStandIns, type StandIns } from "../stand-ins/install";
import { describeWork } from "../workspace/describe-work";
import { isIgnored, readTree, writeTree } from "../workspace/files";
import { environmentOf, findOnPath } from "../workspace/program";
import { scratchFolder } from "../workspace/scratch";
import { validate } from "../workspace/validate";
import { guidanceOf, initialTree, type SuiteContext } from "../workspace/workspace";
import { hashesOf, type ArmContext, type MadeArm } from "./arm";
import { stampInputs } from "./code-inputs";
import { compileCommandLine, type CommandLine } from "./command-line";
import { filesOfProgram } from "./program-files";
import { answerOf, runCommand, type CommandRun, type RunLocation } from "./run-command";
import { skillsNamedIn, withSkillsInPlace } from "./skills";

/** What the program did over all the turns of an attempt. */
interface Played {
  answer: Answer;
  runs: CommandRun[];
  pauseReason?: string;
}

const UNKNOWN_CHARGE: Charge = {
  connectionId: "",
  model: null,
  inputTokens: null,
  outputTokens: null,
  cachedTokens: null,
  inputPrice: null,
  outputPrice: null,
  cachedPrice: null,
  costUsd: null,
};

/** A run that was ended before it reported its usage has an unknown cost, not a cost of zero. */
function chargesOf(runs: CommandRun[]): Charge[] {
  const states = runs.flatMap(({ events }) => events ?? []);
  const latest = new Map(states.map((state) => [state.usageSession || state, state.usage]));
  return [...latest.values()].map((usage) => ({ ...UNKNOWN_CHARGE, ...usage }));
}

/** Whether the provider refused the attempt's first request, so that nothing was done or paid for. */
function wasTurnedAway([first, ...later]: CommandRun[]): boolean {
  if (!first?.events?.refusal || first.stoppedBy || later.length > 0) return false;
  const { spans, turns, usage } = first.events;
  return turns.size === 0 && !usage?.outputTokens && spans.every(({ span }) => span.kind === "other");
}

/** Runs a program of the user's in a fresh folder for each attempt, once for each turn. */
function commandAgent(config: SuiteAgentOf<"command">, guidance: Files, around: SuiteContext): LocalAgent {
  const commandLine = compileCommandLine(config, around.suite);
  checkStandIns(config);

  async function play(
    task: AttemptTask,
    place: RunLocation,
    standIns: StandIns,
    tracer: Tracer,
  ): Promise<Played> {
    const runs: CommandRun[] = [];
    let pauseReason: string | undefined;

    async function ask(line: CommandLine, variables = {}): Promise<Answer> {
      const env = { ...place.env, ...variables };
      const run = await runCommand(config, { ...line, argv: standIns.argvFor(line.argv) }, { ...place, env });
      runs.push(run);

      const skills = skillsNamedIn(line, config.trace, place, run.events?.skills);
      addToolCalls(tracer, { calls: skills });
      for (const { span, parent } of run.events?.spans ?? []) tracer.add(span, parent);

      const bypass = findBypass(config, run, standIns.calls());
      const given = bypass ? failure("agent_failed", bypass) : answerOf(config, line, run);
      if ("failure" in given) pauseReason = bypass || run.events?.refusal;
      return given;
    }

    const answer = await playTurns(task, tracer, async (input, turn) => {
      const line = commandLine.render(task.case, input, turn);
      if (!config.spans) return ask(line);
      return runWithSpans(await around.receiverAt(), tracer, (variables) => ask(line, variables));
    });

    if (config.trace !== "text" && !config.spans && !tracer.spans.some(({ kind }) => kind === "tool"))
      tracer.root.tools = "unused";
    return { answer, runs, pauseReason };
  }

  async function attempt(root: string, task: AttemptTask, tracer: Tracer): Promise<Completed | Returned> {
    const cwd = path.join(root, "workspace");
    const given = new Map([...initialTree(guidance, task.case), ...(await attachmentTree(task.case.input))]);
    writeTree(cwd, given, { scriptsRun: true });
    const before = new Map([...given].filter(([name]) => !isIgnored(name)));

    const temporary = path.join(root, "tmp");
    mkdirSync(temporary);
    const standIns = installStandIns(config, root, environmentOf(config.env, temporary));

    let logged = "";
    function log(text: string): void {
      logged += text;
      task.onLog?.(text);
    }
    const place = { cwd, env: standIns.env, interrupt: around.interrupt, log };
    const { runs, pauseReason, ...played } = await play(task, place, standIns, tracer).finally(
      standIns.close,
    );
    const fault = runs[0]?.error?.code;
    if (fault === "ENOENT" || fault === "EACCES")
      return {
        status: "returned",
        pauseReason: `${quote(config.command[0] ?? "")} cannot be run (${fault}).`,
      };
    if (pauseReason && wasTurnedAway(runs) && standIns.calls().length === 0)
      return { status: "returned", pauseReason: withoutSecrets(pauseReason, keysAmong(config.env)) };

    let { answer } = played;
    let after = before;
    try {
      after = readTree(cwd, (_, target) => `A link to ${target}\n`);
    } catch (error) {
      answer = failure("agent_failed", `Its workspace cannot be read. ${messageOf(error)}`);
    }
    const validation = "failure" in answer ? undefined : await validate(around, task.case, cwd);
    const calls = standIns.calls();
    for (const argv of calls) tracer.add(newSpan("other", argv.join(" "), { code: "stand_in" }));
    const artifacts = describeWork(tracer, before, after, validation);
    const charges = chargesOf(runs);
    if (charges.length > 0) tracer.root.usage = totalsOf(charges);

    const keep = (name: string, parts: string[]) => artifacts.set(name, Buffer.from(parts.join("")));
    keep("log.txt", [logged]);
    keep(
      "commands.jsonl",
      calls.map((argv) => `${JSON.stringify({ argv })}\n`),
    );
    if (config.trace !== "text")
      keep(
        "events.jsonl",
        runs.map(({ stdout }) => (stdout.endsWith("\n") ? stdout : `${stdout}\n`)),
      );

    return {
      status: "completed",
      answer,
      latencyMs: sum(runs.map(({ latencyMs }) => latencyMs)),
      charges,
      artifacts,
      secrets: keysAmong(config.env),
      pauseReason,
    };
  }

  return {
    endpoint: null,
    check: commandLine.check,
    async run(task, _, tracer) {
      if (around.interrupt.aborted) return { status: "returned" };
      const [root, remove] = scratchFolder();
      return attempt(root, task, tracer)
        .catch((error: unknown) => unsent(failure("agent_failed", messageOf(error))))
        .finally(remove);
    },
  };
}

export async function commandArm(
  config: SuiteAgentOf<"command">,
  { suite, around }: ArmContext,
): Promise<MadeArm> {
  const guidance = withSkillsInPlace(guidanceOf(suite, config.guidance), config.trace);
  const { named, imports, sources } = await filesOfProgram(suite, config.command);
  const [program = "", ...words] = config.command;
  const code = { sources, words, variables: config.env, program: findOnPath(program) };
  return {
    stampInputs: (onlyWritable) => stampInputs(suite, code, around.ownFiles, onlyWritable),
    agent: commandAgent(config, guidance, around),
    settings: { ...config, guidance: hashesOf(guidance), contents: hashesOf(named), imports },
  };
}

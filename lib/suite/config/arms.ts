import { hasTools, recordedDefinitions } from "@/lib/core/agent/schema";
import type { ToolPolicy } from "@/lib/core/agent/tool";
import type { Files } from "@/lib/core/agent/workspace";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { forField, invalid } from "@/lib/core/errors";
import type { Definition } from "@/lib/core/score/scores";
import type { SuiteAgent, SuiteAgentOf } from "@/lib/core/suite/schema";
import { asText, own, type JsonObject } from "@/lib/core/values/json";
import { areDistinct } from "@/lib/core/values/schemas";
import { listOf, quote } from "@/lib/core/values/text";
import type { Agent } from "@/lib/engine/agents/agent";
import { createAgent, type FindEndpoint } from "@/lib/engine/agents/create-agent";
import { isPriced } from "@/lib/engine/calls/charge";
import type { OptionalPart } from "@/lib/engine/evaluators/sample";
import { partsNotGiven } from "@/lib/engine/survey";
import { hashOf } from "@/lib/files/content-hash";
import { hasToolResults, recordedFromTable, type Recording } from "@/lib/files/recorded";
import { commandAgent } from "../agents/command";
import { modelWithFiles } from "../agents/file-tools";
import { moduleAgent } from "../agents/module";
import { filesOfProgram } from "../agents/program-files";
import { withSkillsInPlace } from "../agents/skills";
import { hashOfSources } from "../agents/sources";
import { fromEnvironment } from "../environment";
import { inFile, readBytes, readTableFile } from "../read-file";
import { standInNames } from "../stand-ins/install";
import { guidanceOf, type Surroundings } from "../workspace/workspace";
import { byAddress } from "./endpoints";
import { suggest } from "./explain";
import { at, type Suite } from "./read-suite";

export interface ArmChoice {
  agent?: string[];
  model?: string;
  models?: string[];
  toolPolicy?: ToolPolicy;
  /** For a comparison: the commit. */
  base?: string;
}

/** One agent of a run, ready to go. */
export interface SuiteArm {
  name: string;
  /** Its name in the suite file. */
  key: string;
  /** Its name in the console, where that is not its name here. */
  shownAs?: string;
  /** The arm that is its baseline, where each has its own. */
  against?: number;
  agent: Agent;
  /** All that makes it what it is, with no secret. */
  settings: JsonObject;
  lacking: OptionalPart[];
  /** For a recorded agent: its file's rows, and the columns that are scores. */
  recorded?: {
    repetitions: number;
    columns: Definition[];
    find(caseId: string, repetition: number): Recording | undefined;
  };
}

export type RunContext = Surroundings & {
  endpointsOf(suite: Suite): Promise<FindEndpoint>;
  /** What the run itself writes. */
  ownFiles: string[];
};

export type ArmMaker = (
  suite: Suite,
  choice: ArmChoice,
  findEndpoint: FindEndpoint,
  around: RunContext,
) => Promise<SuiteArm[]>;

/** Each file's hash, so that a comparison shows which of them changed. */
const hashesOf = (files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [name, hashOf(asText(content)).slice(0, 12)]),
  );

type Made = Omit<SuiteArm, "name" | "key" | "settings"> & { settings: object };

async function recordedArm(suite: Suite, config: SuiteAgentOf<"recorded">): Promise<Made> {
  const file = suite.resolve(config.file);
  const table = await readTableFile(file);
  const { rows, scoreColumns, notes } = await inFile(file, () => recordedFromTable(table));
  const columns = recordedDefinitions(config);
  for (const { name, type } of columns) {
    if (scoreColumns.some((column) => column.name === name && column.types.some((fits) => fits === type)))
      continue;
    const why =
      notes.find((note) => note.startsWith(quote(name))) ??
      (table.columns.includes(name) ? "" : suggest(name, table.columns));
    throw invalid(`${file} has no column ${quote(name)} of ${type} values. ${why}`, `scores.${name}`);
  }

  const byKey = new Map(
    rows.map(({ caseId, repetition, recording }) => [`${repetition} ${caseId}`, recording]),
  );
  const has = (part: keyof Recording) => rows.some(({ recording }) => recording[part] !== undefined);
  return {
    agent: { endpoint: null },
    settings: { ...config, contents: hashOf(await readBytes(file)) },
    lacking: partsNotGiven(config, false, {
      context: has("context"),
      toolCalls: has("toolCalls"),
      toolResults: rows.some(({ recording }) => hasToolResults(recording)),
    }),
    recorded: {
      columns,
      repetitions: rows.reduce((most, row) => Math.max(most, row.repetition), 1),
      find: (caseId, repetition) => byKey.get(`${repetition} ${caseId}`),
    },
  };
}

async function commandArm(
  suite: Suite,
  config: SuiteAgentOf<"command">,
  around: Surroundings,
): Promise<Made> {
  const guidance = withSkillsInPlace(guidanceOf(suite, config.guidance), config.trace);
  const { named, imports } = await filesOfProgram(suite, config.command);
  const hasEvents = config.trace !== "text";
  return {
    agent: commandAgent(config, guidance, around),
    settings: { ...config, guidance: hashesOf(guidance), contents: hashesOf(named), imports },
    lacking: partsNotGiven(config, false, {
      workspace: true,
      toolCalls: hasEvents,
      standInCalls: standInNames(config).length > 0,
      toolResults: hasEvents,
      latency: true,
      tokens: hasEvents,
      cost: hasEvents,
    }),
  };
}

async function makeArm(
  suite: Suite,
  given: SuiteAgent,
  findEndpoint: FindEndpoint,
  around: Surroundings,
  policy?: ToolPolicy,
): Promise<Made> {
  const config =
    "version" in given && given.version
      ? { ...given, version: forField("version", () => fromEnvironment(given.version ?? "")) }
      : given;
  if (config.kind === "recorded") return recordedArm(suite, config);

  if (config.kind === "module") {
    const file = suite.resolve(config.path);
    return {
      settings: {
        ...config,
        contents: hashOf(await readBytes(file)),
        imports: await hashOfSources([file], [file]),
      },
      agent: await moduleAgent(config, file),
      lacking: partsNotGiven(config, false, { ...config, toolResults: config.toolCalls, latency: true }),
    };
  }

  if (config.kind === "command") return commandArm(suite, config, around);

  const agent = await createAgent(config, findEndpoint, policy);
  const priced = config.kind === "model" ? config.model.model : (config.priceAs ?? null);
  const settings = {
    ...(await byAddress(config, findEndpoint)),
    toolPolicy:
      hasTools(config) || (config.kind === "model" && config.files && policy === "none")
        ? (policy ?? "read_only")
        : undefined,
  };
  const lacking = partsNotGiven(config, !!agent.endpoint && isPriced(agent.endpoint, priced), {});
  if (config.kind !== "model" || !config.files) return { agent, settings, lacking };

  const guidance = guidanceOf(suite, config.guidance);
  return {
    agent: await modelWithFiles(config, guidance, around, findEndpoint, policy),
    settings: { ...settings, guidance: hashesOf(guidance) },
    lacking: lacking.filter((part) => part !== "workspace" && part !== "toolResults"),
  };
}

function chosenAgents(suite: Suite, { agent: names = suite.order, model, models }: ArmChoice) {
  const agents = [...new Set(names)].map((key) => {
    const config = own(suite.agents, key);
    if (!config)
      throw invalid(`--agent: ${suite.file} has no agent ${quote(key)}. ${suggest(key, suite.order)}`);
    return { name: key, key, config };
  });
  if (agents.length === 0) throw suite.fault(["agents"], "Give at least one agent.");
  if (!model && !models) return agents;

  const withModel = (agent: (typeof agents)[number], alias: string) => {
    const chosen = own(suite.models, alias);
    if (!chosen)
      throw invalid(
        `${suite.file} has no model ${quote(alias)}. ${suggest(alias, Object.keys(suite.models))}`,
      );
    return {
      ...agent,
      config: { ...agent.config, model: { connection: chosen.connection, model: chosen.model } },
    };
  };
  const modelled = agents.filter(({ config }) => config.kind === "model");
  const [only] = modelled;
  if (!only) throw invalid(`--model${models ? "s" : ""} needs an agent of the kind model.`);
  if (!models)
    return agents.map((agent) => (modelled.includes(agent) ? withModel(agent, model ?? "") : agent));

  if (modelled.length > 1)
    throw invalid(
      `--models takes one model agent. Choose ${listOf(modelled.map(({ key }) => key))} with --agent.`,
    );
  if (!areDistinct(models)) throw invalid("--models: name each alias once.");
  return models.map((alias) => ({ ...withModel(only, alias), name: alias }));
}

export const createArms: ArmMaker = async (suite, choice, findEndpoint, around) => {
  const agents = chosenAgents(suite, choice);
  if (agents.length > MAX_ARMS)
    throw invalid(`A run has at most ${MAX_ARMS} agents or models. Choose some with --agent.`);

  const arms: SuiteArm[] = [];
  for (const { name, key, config } of agents) {
    const made = await at(suite, ["agents", key], () =>
      makeArm(suite, config, findEndpoint, around, choice.toolPolicy),
    );
    arms.push({ ...made, name, key, settings: JSON.parse(JSON.stringify(made.settings)) as JsonObject });
  }
  return arms;
};

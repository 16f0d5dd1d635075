import { z } from "zod";
import { connectionRef, modelSettings } from "../connection/model";
import type { Definition } from "../score/scores";
import { areDistinct, id, integerBetween, jsonDocument, line, name, template } from "../values/schemas";
import { toolConfig } from "./tool";

export const modelAgent = modelSettings.extend({
  kind: z.literal("model"),
  system: template.optional(),
  prompt: z.string("Write a prompt.").min(1, "Write a prompt.").pipe(template),
  tools: z
    .array(toolConfig)
    .max(64)
    .refine((list) => areDistinct(list.map((tool) => tool.name)), "Give each tool its own name.")
    .optional(),
  /** How many times the model may be called for one answer. */
  maxTurns: integerBetween(1, 100).optional(),
});

export const httpAgent = z.strictObject({
  kind: z.literal("http"),
  connection: connectionRef,
  /** Appended to the connection's base URL. */
  path: line("a path", 2000).optional(),
  /** JSON whose strings are templates. Without it the case's input is posted. */
  body: jsonDocument.optional(),
  /** Where in the reply the output is. Without it the whole reply is the output. */
  output: line("a path").optional(),
  context: line("a path").optional(),
  toolCalls: line("a path").optional(),
  /** Where the id is that the next turn sends back as `sessionId`. */
  session: line("a path").optional(),
  usage: z.strictObject({ input: line("a path"), output: line("a path") }).optional(),
  /** The model on the connection whose prices apply to that usage. */
  priceAs: line("the model's name").optional(),
  /** Without it, the reply's content type says whether it is a stream. */
  stream: z.enum(["sse", "ndjson"]).optional(),
  /** The data, name or field of the event that ends a stream. False where the app sends none. */
  streamEnd: z.union([line("the end marker"), z.literal(false)]).optional(),
  /** The app's build, as its owner declares it. */
  version: line("a version").optional(),
});

export const recordedType = z.enum(["boolean", "integer", "decimal"]);

export type RecordedType = z.output<typeof recordedType>;

const recordedScore = z.union([
  recordedType,
  z.strictObject({ type: recordedType, direction: z.enum(["higher", "lower"]) }),
]);

export const recordedAgent = z.strictObject({
  kind: z.literal("recorded"),
  /** An upload's id. */
  file: z.string("Choose a file of outputs.").min(1, "Choose a file of outputs.").pipe(id),
  /** The file's columns to take as scores. */
  scores: z.record(name, recordedScore).optional(),
});

/** An agent of a suite, whose results were uploaded. The server never runs it. */
const localAgent = z.strictObject({ kind: z.literal("local"), settings: z.record(z.string(), z.json()) });

export const agentConfig = z.discriminatedUnion("kind", [modelAgent, httpAgent, recordedAgent, localAgent]);

export type AgentConfig = z.output<typeof agentConfig>;

export type AgentKind = AgentConfig["kind"];

export type AgentConfigOf<Kind extends AgentKind> = Extract<AgentConfig, { kind: Kind }>;

export const AGENT_KINDS: Record<AgentKind, string> = {
  model: "Model",
  http: "HTTP app",
  recorded: "Recorded",
  local: "From a suite",
};

export const agentInput = z.strictObject({
  /** Names the agent to change. */
  agentId: id.optional(),
  name,
  config: agentConfig,
});

/** A column of a recorded file that could be taken as a score. */
export interface ScoreColumn {
  name: string;
  /** The types that all its values fit, the narrowest first. */
  types: RecordedType[];
}

export function hasTools(config: AgentConfig): boolean {
  return config.kind === "model" && !!config.tools?.length;
}

/** The definitions of the columns that a recorded agent takes as scores. */
export function recordedDefinitions(
  config: AgentConfig | { kind: string; scores?: undefined },
): Definition[] {
  return Object.entries(("scores" in config && config.scores) || {}).map(([name, score]) => ({
    name,
    min: null,
    max: null,
    passAt: null,
    ...(typeof score === "string" ? { type: score, direction: "higher" as const } : score),
  }));
}

import { z } from "zod";
import { program } from "../agent/kinds/command";
import { suiteAgent } from "../agent/schema";
import { guidance } from "../agent/workspace";
import { modelSettings } from "../connection/model";
import { suitePrices } from "../connection/prices";
import { connectionSettings } from "../connection/schema";
import { layout } from "../dataset/import";
import { CODE_EVALUATORS, type CodeEvaluator } from "../evaluator/code";
import { suiteSchemas, type SavedConfig } from "../evaluator/schema";
import { integerBetween, line, name, numberBetween } from "../values/schemas";

const column = z.string().min(1);

const caseFile = z.strictObject({
  file: z.string().min(1),
  columns: z
    .strictObject({
      id: column.optional(),
      expected: column.optional(),
      input: z.array(column).optional(),
      metadata: z.array(column).optional(),
      ...layout.shape,
    })
    .optional(),
});

const { kind, timeoutSeconds, maxConcurrency, requestsPerMinute } = connectionSettings.shape;

/** A connection's strings may hold `${NAME}`, so they are validated only once those are filled in. */
const connection = z.strictObject({
  kind,
  baseUrl: z.string().min(1).optional(),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "Give the name of an environment variable, not the key.")
    .optional(),
  headers: z.record(z.string(), z.string()).optional(),
  plainHeaders: z.record(z.string(), z.string()).optional(),
  oauth: z
    .strictObject({
      tokenUrl: z.string(),
      clientId: z.string(),
      clientSecret: z.string(),
      scope: z.string().optional(),
      audience: z.string().optional(),
      credentialsIn: z.enum(["header", "body"]).optional(),
    })
    .optional(),
  timeoutSeconds,
  maxConcurrency,
  requestsPerMinute,
});

export type SuiteConnection = z.output<typeof connection>;

const alias = modelSettings.shape.model.extend({
  price: suitePrices.optional().describe("USD per million tokens."),
});

export type SuiteAgent = z.output<typeof suiteAgent>;

export type SuiteAgentOf<Kind extends SuiteAgent["kind"]> = Extract<SuiteAgent, { kind: Kind }>;

export type SuiteEvaluator = (SavedConfig & { name: string }) | CodeEvaluator;

const suiteEvaluator: z.ZodType = z.discriminatedUnion("kind", [
  ...suiteSchemas(),
  ...Object.values(CODE_EVALUATORS),
] as never);

const scoreSettings = z.strictObject({
  minPassRate: numberBetween(0, 1).optional(),
  maxDrop: numberBetween(0, 1_000_000).optional(),
  mustPass: z.array(z.union([z.string(), z.number().transform(String)])).optional(),
  minCoverage: numberBetween(0, 1).optional().describe("The share of the cases that must have a score."),
  ignore: z.boolean().optional().describe("The score decides nothing."),
});

const scoreGate = z.union(
  [
    scoreSettings,
    z
      .string()
      .pipe(z.literal("ignore"))
      .transform((): z.output<typeof scoreSettings> => ({ ignore: true })),
  ],
  "Give ignore, or settings such as {minPassRate: 0.9}.",
);

export const suiteFile = z.strictObject({
  name: line("the suite's name", 60),
  cases: z.union(
    [z.string().min(1), z.array(z.looseObject({})), caseFile],
    "Give a file, a list of cases, or {file, columns}.",
  ),
  connections: z.record(name, connection).default({}),
  models: z.record(name, alias).default({}),
  agents: z
    .record(line("the agent's name", 35), suiteAgent, "Give at least one agent, by name.")
    .describe("The first is the baseline."),
  evaluators: z
    .array(suiteEvaluator as z.ZodType<SuiteEvaluator>)
    .max(20)
    .default([])
    .describe("The first is the primary score."),
  guidance,
  otlp: z
    .strictObject({
      host: line("a host").default("127.0.0.1"),
      port: integerBetween(1, 65_535).default(4318),
    })
    .prefault({})
    .describe("Where the run listens for the spans of an app that has `spans`."),
  validation: program.optional().describe("Is run on each result with --backend-validation preview."),
  gate: z.record(name, scoreGate).optional().describe("By evaluator."),
  todo: z.array(z.string()).optional().describe("The suite does not run until each of these is removed."),
});

export type SuiteFile = z.output<typeof suiteFile>;

/** The JSON Schema of a suite file, for text editors. It also allows an alias for a model. */
export function suiteJsonSchema() {
  return z.toJSONSchema(suiteFile, {
    io: "input",
    target: "draft-7",
    override({ zodSchema, jsonSchema }) {
      if ((zodSchema as unknown) === modelSettings.shape.model)
        jsonSchema.type = ["string", "object"] as never;
    },
  });
}

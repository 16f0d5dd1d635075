import { z } from "zod";
import { hasReadableContext } from "@/lib/core/trace/context";
import { recordedType } from "../agent/kinds/recorded";
import { innerPath } from "../agent/workspace";
import { anyJson, caseInput } from "../case/schema";
import { MAX_ARMS } from "../compare/arm";
import { scoreSource } from "../compare/schema";
import { MAX_ROWS } from "../dataset/import";
import { caseId } from "../dataset/schema";
import { CURRENT_RULES, FIRST_RULES } from "../evaluator/grading-rules";
import { storedEvaluatorConfig } from "../evaluator/schema";
import { earlyStop } from "../experiment/api";
import { FAILURE_NAMES, MAX_REPETITIONS, type FailureCode } from "../experiment/attempts";
import { definitionShape, earlierRules } from "../score/api";
import { traceSchema } from "../trace/schema";
import { unpackedSize } from "../trace/unpack";
import { id, integerBetween, line, name } from "../values/schemas";
import { count } from "../web/api";

// The formats in which a suite uploads its results, and downloads the server's.

export const RUN_PART_FORMAT = "assay.run-part/v1";

const tally = z.int32().min(0).nullable();

const grade = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("graded"),
    value: z.number(),
    choice: line("a choice", 100).optional(),
    comment: z.string().optional(),
  }),
  z.object({ status: z.enum(["errored", "skipped"]), comment: z.string() }),
]);

export const runAttempt = z.object({
  status: z.enum(["succeeded", "failed", "indeterminate"]),
  output: anyJson.optional(),
  context: anyJson.optional(),
  errorCode: z.enum(Object.keys(FAILURE_NAMES) as FailureCode[]).nullable(),
  error: z.string().nullable(),
  trace: traceSchema
    .refine((trace) => unpackedSize(trace) < 5e8, { error: "It repeats too much to be read.", abort: true })
    .refine(hasReadableContext, "Its context is not JSON, repeats a part or is nested too deeply."),
  latencyMs: tally,
  inputTokens: tally,
  outputTokens: tally,
  costUsd: z.number().min(0).nullable(),
  reusedFrom: z.iso.datetime().optional(),
  /** One grade for each of the arm's series, if the attempt has an output. */
  grades: z.array(grade),
});

export type RunAttempt = z.output<typeof runAttempt>;

/** An evaluator, with its connections given by address and the edition of its rules, or else a column of a recorded file. */
const runSeries = z.union([
  z.object({
    name,
    config: storedEvaluatorConfig,
    rules: integerBetween(FIRST_RULES, CURRENT_RULES).optional(),
    against: integerBetween(0, MAX_ARMS - 2)
      .optional()
      .describe("For a pairwise judge: the earlier arm that is A."),
  }),
  z.object({ name, type: recordedType, direction: z.enum(["higher", "lower"]) }),
]);

export type RunSeries = z.output<typeof runSeries>;

/** The server prefixes an agent's name with the suite's, and the two together must fit a name. */
export const LONGEST_AGENT_NAME = 37;

const runHeader = z.object({
  suite: line("the suite's name", 60),
  gitSha: z
    .string()
    .regex(/^[0-9a-f]+$/)
    .max(64)
    .nullable(),
  caseCount: integerBetween(1, MAX_ROWS),
  /** Set if the run might stop early: how many cases it was to run. */
  plannedCases: integerBetween(1, MAX_ROWS).optional(),
  arms: z
    .array(
      z.object({
        /** The agent's name in the suite. */
        agent: line("the agent's name", LONGEST_AGENT_NAME),
        settings: z.record(z.string(), z.json()),
        repetitions: integerBetween(1, MAX_REPETITIONS),
        series: z.array(runSeries).max(50),
      }),
    )
    .min(1)
    .max(MAX_ARMS),
});

export type RunHeader = z.output<typeof runHeader>;

export const runPart = runHeader.extend({
  format: z.literal(RUN_PART_FORMAT),
  /** When the run began. Defaults to now. */
  ranAt: z.iso.datetime().optional(),
  cases: z.array(caseInput.extend({ id: caseId })).min(1),
  /** Cases of the next parts, which join the dataset in the same version. */
  laterCases: z.array(caseInput.extend({ id: caseId })).default([]),
  /** By arm, case and repetition. */
  attempts: z.array(z.array(z.array(runAttempt))),
});

export const runPartInput = z.strictObject({
  bundleId: id.describe("A staged file of gzipped JSON."),
  runKey: line("a key", 64).describe("Names these very results."),
  part: integerBetween(0, 100_000),
  isLast: z.boolean(),
});

export const artifactFiles = z
  .array(
    z.strictObject({
      experimentId: id,
      caseId,
      repetition: integerBetween(1, MAX_REPETITIONS),
      path: innerPath,
      base64: z.string(),
    }),
  )
  .max(1000);

export const uploadedRun = z.object({
  experimentIds: z.array(id),
  unmergedCases: count
    .optional()
    .describe("This part's cases that differ from the dataset's, which were kept."),
});

const cell = z.union([z.number(), z.array(z.number()), z.enum(["failed", "errored", "missing", "skipped"])]);

export const evidenceRecord = z.object({
  name: z.string(),
  status: z.string(),
  repetitions: count,
  agentKey: z.string().describe("Equal where two experiments may have run the same agent."),
  earlyStop: earlyStop.optional(),
  expense: z.object({
    costUsd: z.number().nullable(),
    median: z.number().nullable(),
    p95: z.number().nullable(),
    timedOut: count,
    truncated: count,
  }),
  series: z.array(
    z.object({
      name: z.string(),
      instrument: z.string().describe("Equal only where two series measure in the same way."),
      key: z.string().describe("Equal only where two series of this team compare."),
      definitionId: id,
      definition: definitionShape,
      sourceKind: scoreSource,
      isPosted: z.boolean().describe("Its scores come through the API, at any time."),
      earlierRules,
      evaluator: z.object({ id, name: z.string(), version: count, versionId: id, passId: id }).nullable(),
    }),
  ),
  cases: z.array(
    z.object({
      caseId: z.string(),
      contentHash: z.string(),
      cells: z.array(z.array(cell)).describe("By series and repetition."),
    }),
  ),
});

export type EvidenceRecord = z.output<typeof evidenceRecord>;

/** The namespace in which `push` and `upload` store a suite's objects, so that each finds the other's. */
export const namespaceOf = (suite: string) => `suite ${suite}`;

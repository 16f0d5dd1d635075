import { z } from "zod";
import { definitionShape, seriesIds } from "../score/api";
import { id, name, numberBetween, requestKey, versionNumber } from "../values/schemas";
import { count, gateChecks, time } from "../web/api";
import { GATE_OUTCOMES } from "./check";

export const gateInput = z.strictObject({
  agentId: id,
  datasetId: z.string("Choose a dataset.").min(1, "Choose a dataset.").pipe(id),
  series: z.discriminatedUnion(
    "sourceKind",
    [
      z.strictObject({
        sourceKind: z.literal("judge"),
        evaluatorId: id,
        evaluatorVersion: versionNumber.optional(),
      }),
      z.strictObject({ sourceKind: z.enum(["human", "api"]), definitionId: id }),
    ],
    "Choose a score.",
  ),
  minCoverage: z
    .number("Enter a number.")
    .gt(0, "Ask for some of the cases.")
    .max(1, "Ask for at most all of the cases.")
    .default(0.98)
    .describe("The share of the dataset's cases, as they are now, that must have a score."),
  floor: numberBetween(-1_000_000, 1_000_000)
    .optional()
    .describe("The least pass rate, from 0 to 1, or else the worst mean."),
  notWorse: z.boolean().default(true).describe("Whether it must not be worse than the live deployment."),
  ignore: z.array(name).max(100).default([]).describe("The names of the scores that decide nothing."),
});

export const gateRecord = z
  .object({
    datasetId: id,
    datasetName: z.string(),
    series: seriesIds.omit({ passId: true }),
    definition: definitionShape,
    minCoverage: z.number(),
    floor: z.number().nullable(),
    notWorse: z.boolean(),
    ignore: z.array(z.string()),
  })
  .meta({ id: "Gate" });

export const releaseRecord = z.object({
  snapshotId: id,
  contentHash: z.string(),
  gate: gateRecord.nullable(),
  outcome: z.enum(GATE_OUTCOMES).describe("With no gate, it holds."),
  checks: gateChecks,
  evidence: z
    .array(
      z.object({
        experimentId: id,
        createdAt: time,
        figure: z.number().nullable(),
        covered: z.number(),
        truncated: z.int().min(0).describe("Outputs that the token limit cut off."),
        counts: z.boolean().describe("For the gate's own score."),
        countsFor: z.array(z.string()).describe("The names of all the scores for which it counts."),
      }),
    )
    .describe(
      "The newest experiments with this content hash on the gate's dataset. One counts for each score.",
    ),
  outdatedExperimentIds: z
    .array(id)
    .describe("Those that count, and that `update-grading` would grade again."),
  liveExperimentId: id.nullable().describe("The one that counts for the live deployment."),
});

export type ReleaseRecord = z.output<typeof releaseRecord>;

export const publishInput = z.strictObject({
  agentId: id,
  snapshotId: id,
  overrideReason: z
    .string()
    .trim()
    .min(1, "Say why.")
    .max(2000)
    .optional()
    .describe("Publishes although the gate does not hold. It needs `gate.manage`."),
  requestKey,
});

export const deploymentRecord = z
  .object({
    id,
    number: count,
    snapshotId: id,
    author: z.string(),
    checks: gateChecks,
    overrideReason: z.string().nullable(),
    createdAt: time,
  })
  .meta({ id: "Deployment" });

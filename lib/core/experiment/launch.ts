import { z } from "zod";
import { TOOL_POLICIES, type ToolPolicy } from "../agent/tool";
import { MAX_ARMS } from "../compare/arm";
import { jobGate } from "../gate/job-gate";
import { areDistinct, id, integerBetween, name, requestKey, versionNumber } from "../values/schemas";
import { MAX_REPETITIONS } from "./attempts";

export const MAX_ATTEMPTS = 1_000_000;

export const launchPlan = z.strictObject({
  datasetId: id,
  /** Defaults to the latest version. */
  datasetVersion: versionNumber.optional(),
  /** Runs only the cases of this slice. */
  sliceId: id.optional(),
  sliceVersion: versionNumber.optional(),
  /** The first snapshot is the baseline. */
  snapshotIds: z.array(id).min(1, "Choose an agent.").max(MAX_ARMS, `Choose at most ${MAX_ARMS} agents.`),
  /** The first evaluator gives the primary score. */
  evaluatorIds: z
    .array(id)
    .max(20, "Choose at most 20 evaluators.")
    .refine(areDistinct, "Choose each evaluator once."),
  /** By evaluator id. An omitted evaluator uses its latest version. */
  evaluatorVersions: z.record(id, versionNumber).optional(),
  repetitions: integerBetween(1, MAX_REPETITIONS).default(1),
  concurrency: integerBetween(1, 256).default(8),
  toolPolicy: z.enum(Object.keys(TOOL_POLICIES) as ToolPolicy[]).default("read_only"),
  reuse: z
    .union([z.boolean(), z.array(z.boolean()).max(MAX_ARMS)])
    .optional()
    .describe(
      "Takes unchanged attempts and gradings from earlier experiments. A list has one for each agent.",
    ),
  stopEarly: z.boolean().optional().describe("Stops once the answer is settled."),
  baselineId: id
    .optional()
    .describe("For one agent: the experiment that it will be compared with. By default, the pinned one."),
  gate: jobGate
    .optional()
    .describe("With `stopEarly`: stops once this gate is settled, in place of the verdict."),
});

export type LaunchPlan = z.output<typeof launchPlan>;

export const launchInput = launchPlan.extend({
  name: name.optional(),
  /** The hash that `checkLaunch` gave. The launch is refused if it would now run anything else. */
  planHash: z.string().max(100).optional(),
  /** A launch that is sent again with the same key returns the experiments that it already made. */
  requestKey,
});

export const subject = z
  .discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("agent_snapshot"), agentId: id, snapshotId: id }),
    z.strictObject({ kind: z.literal("agent_version"), agentId: id, deploymentId: id }),
  ])
  .describe("What is under test: a snapshot, or a published version.");

export type LaunchSubject = z.output<typeof subject>;

/** A launch as the API names it. */
export const subjectsPlan = launchPlan.omit({ snapshotIds: true }).extend({
  subjects: z.array(subject).min(1).max(MAX_ARMS).describe("The first is the baseline."),
  evaluatorIds: launchPlan.shape.evaluatorIds.default([]).describe("The first gives the primary score."),
});

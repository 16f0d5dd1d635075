import { z } from "zod";
import { MAX_ARMS } from "../compare/arm";
import { MAX_ROWS } from "../dataset/import";
import { caseId } from "../dataset/schema";
import { MAX_REPETITIONS } from "../experiment/attempts";
import { id, integerBetween, line, name } from "../values/schemas";

/** A runner that has not been heard from for this long is offline. */
export const OFFLINE_MS = 20_000;

export const MAX_LOG = 100_000;

const agentName = line("the agent's name", 35);

export const ofRunner = z.strictObject({
  runnerId: id,
  processKey: id.describe("The key with which this process connected."),
});

export const runnerOffer = z.strictObject({
  name,
  processKey: id,
  suite: line("the suite's name", 60),
  agents: z
    .array(z.strictObject({ agent: agentName, settings: z.record(z.string(), z.json()) }))
    .min(1)
    .max(20),
  caseCount: integerBetween(1, MAX_ROWS),
  caseIds: z.array(caseId).min(1).describe("Those that can be chosen one by one."),
  refs: z.array(line("a ref")).max(100),
});

/** All that the server can ask of a runner. Everything in it is one of the runner's own offers. */
export const jobRequest = z.strictObject({
  agent: agentName,
  caseId: caseId.optional(),
  runs: integerBetween(1, MAX_REPETITIONS),
  base: line("a ref").optional(),
  /** For a review: the hashes that the agent and the case must still have. */
  review: z.strictObject({ agentHash: z.string(), caseHash: z.string() }).optional(),
});

export type JobRequest = z.output<typeof jobRequest>;

const ATTEMPT_STATES = ["running", "passed", "not_passed", "failed", "indeterminate"] as const;

const attemptReport = z.strictObject({
  caseId,
  repetition: integerBetween(1, MAX_REPETITIONS),
  side: z.enum(["before", "after"]),
  status: z.enum(ATTEMPT_STATES),
  offset: integerBetween(0, MAX_LOG).describe("How many characters of the log come before `text`."),
  text: z.string(),
});

export type AttemptReport = z.output<typeof attemptReport>;

export const pollInput = ofRunner.extend({
  jobId: id.optional().describe("The job that it is at, if any."),
  attempts: z.array(attemptReport).default([]),
});

export const pollReply = z.object({
  job: z.object({ id, request: jobRequest }).nullable().describe("The next one, for a runner that has none."),
  stop: z.boolean().describe("Whether it is to stop the one that it has."),
});

export const jobEnding = ofRunner.extend({
  jobId: id,
  message: z.string().max(2000),
  experimentIds: z.array(id).max(MAX_ARMS).default([]),
  bundleId: id.optional().describe("For a review: the attempt, staged as gzipped JSON."),
});

/** What a runner offers, as it is stored. */
export interface Offer extends Pick<
  z.output<typeof runnerOffer>,
  "suite" | "caseCount" | "caseIds" | "refs"
> {
  agents: { agent: string; snapshotId: string; agentId: string }[];
}

export const offerOf = (runner: { offer: string }) => JSON.parse(runner.offer) as Offer;

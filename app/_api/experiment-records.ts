import type { z } from "zod";
import {
  experimentRecord,
  generationStatusOf,
  runSummary,
  stagesOf,
  type RunSummary,
} from "@/lib/core/experiment/api";
import type { LaunchSubject } from "@/lib/core/experiment/launch";
import { seriesRecord } from "@/lib/core/score/api";
import { addCosts, CAP_NAMES, type Purpose } from "@/lib/core/spend/spend";
import { listFailures } from "@/lib/services/attempts/attempt-records";
import type { DescribedExperiment, ExperimentRun } from "@/lib/services/results/describe-experiment";
import { getExperiment, getRun } from "@/lib/services/results/get-run";
import { summarizeExperiment } from "@/lib/services/results/summarize-experiment";
import type { Actor } from "@/lib/services/use-case";

export function experimentRecordOf({
  dataset,
  agent,
  slice,
  pins,
  ...run
}: DescribedExperiment): z.input<typeof experimentRecord> {
  const { deploymentId, snapshotId } = pins;
  const subject: LaunchSubject = deploymentId
    ? { kind: "agent_version", agentId: agent.id, deploymentId }
    : { kind: "agent_snapshot", agentId: agent.id, snapshotId };

  return {
    ...run,
    ...pins,
    subject,
    status: generationStatusOf(run.status, run.progress),
    overallStatus: run.status,
    datasetId: dataset.id,
    datasetVersion: dataset.version,
    sliceVersion: slice?.version ?? null,
  };
}

export async function readExperiment(caller: Actor, experimentId: string) {
  return experimentRecordOf(await getExperiment(caller, { experimentId }));
}

function waitingOf({ pausedReason, heldBy, waitingUntil, isStalled }: ExperimentRun): RunSummary["waiting"] {
  if (pausedReason) return { reason: "paused", message: pausedReason };
  if (heldBy)
    return {
      reason: heldBy === "judge" ? "judge_cap" : "budget",
      message: `The team's ${CAP_NAMES[heldBy]} is used up.`,
    };
  if (waitingUntil) return { reason: "rate_limit", message: "The provider is limiting requests." };
  return isStalled ? { reason: "worker", message: "No worker has taken it up." } : null;
}

export const SUMMARY_USES = [getRun, listFailures, summarizeExperiment];

export async function readSummary(caller: Actor, experimentId: string): Promise<z.input<typeof runSummary>> {
  // Read the status before the scores, so that a stopped experiment's scores are its final ones.
  const run = await getRun(caller, { experimentId });
  const series = run.moving ? [] : await summarizeExperiment(caller, { experimentId });
  const spent = (purpose: Purpose | "simulation") =>
    addCosts(run.spend.filter((part) => part.purpose === purpose));

  return {
    experimentId,
    overallStatus: run.status,
    errorCode: run.errorCode,
    ...stagesOf(run.status, run.progress),
    waiting: waitingOf(run),
    truncated: run.expense.truncated,
    costs: { generation: spent("generation"), grading: spent("grading"), simulatedUser: spent("simulation") },
    reused: run.reused,
    items: await listFailures(caller, { experimentId }),
    scores: series.map((item) => ({ ...item, ...seriesRecord(item) })),
  };
}

import { kindOf, traitsOf } from "@/lib/core/agent/schema";
import { notNeeded } from "@/lib/core/compare/early-stop";
import { experimentStatus, isMoving, type Progress } from "@/lib/core/experiment/status";
import { capBlocks } from "@/lib/core/spend/spend";
import type { Db } from "@/lib/platform/database/client";
import { configOf } from "../agents/snapshots";
import { cached } from "../cached-counts";
import { progressOf } from "../experiments/early-stops";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { checksFor, withChecks } from "../scores/series";
import { reachedCap } from "../spend/caps";
import type { Context } from "../use-case";
import { costsOf, NOTHING_REUSED } from "./costs";
import { readProgress, storedDigest } from "./digest";
import { peopleFigures } from "./people-figures";

const STALLED_MS = 10_000;

/** The ids that a program needs to run the same again. */
function pinsOf(experiment: PlannedExperiment) {
  const { snapshot, deploymentId, groupId, sliceVersion, concurrency, toolPolicy, series } = experiment;
  const evaluators = series.flatMap(({ definitionId, pass }) => {
    if (!pass || pass.baselineId) return [];
    const { evaluatorId, version, evaluator } = pass.evaluatorVersion;
    return { evaluatorId, evaluatorVersion: version, name: evaluator.name, definitionId, passId: pass.id };
  });
  const { id: snapshotId, contentHash } = snapshot;
  return {
    snapshotId,
    contentHash,
    deploymentId,
    groupId,
    sliceId: sliceVersion?.slice.id ?? null,
    concurrency,
    toolPolicy,
    evaluators,
  };
}

export async function describeExperiment(db: Db, experiment: PlannedExperiment) {
  const { id, name, dataset, snapshot, repetitions, caseCount, pausedReason, waitingUntil } = experiment;
  const config = configOf(snapshot);
  const stop = progressOf(experiment.earlyStop);
  const progress = await readProgress(db, experiment);
  const stage = experimentStatus(experiment, progress);
  const heldBy = stage === "running" ? await holdingCap(db, experiment, progress) : null;
  const status = heldBy && !heldBy.isPartial ? "waiting" : stage;

  return {
    id,
    name,
    sample: dataset.sample,
    archived: experiment.archivedAt !== null,
    createdAt: experiment.createdAt.toISOString(),
    dataset: { id: dataset.id, name: dataset.name, version: experiment.datasetVersion },
    agent: {
      id: snapshot.agentId,
      name: snapshot.agent.name,
      snapshotNumber: snapshot.number,
      callsApp: !!kindOf(config).callsApp,
    },
    slice: experiment.sliceVersion && {
      name: experiment.sliceVersion.slice.name,
      version: experiment.sliceVersion.version,
    },
    caseCount,
    stoppedEarly: stop && stop.cases === caseCount && notNeeded(stop) > 0 ? stop : null,
    /** Its agent ran in a suite, so the server cannot run more of it. */
    isUploaded: !!traitsOf(config).needsUsersMachine,
    repetitions,
    status,
    moving: isMoving(status, progress),
    heldBy: heldBy?.cap ?? null,
    toolPolicy: traitsOf(config).hasTools ? experiment.toolPolicy : null,
    pausedReason: status === "paused" ? pausedReason : null,
    waitingUntil: status === "running" ? (waitingUntil?.toISOString() ?? null) : null,
    progress,
    isPinned: dataset.baselineId === id,
    errorCode: status === "failed" ? (experiment.errorCode ?? "all_attempts_failed") : null,
    /** No worker has taken the experiment, though a free one would have by now. */
    isStalled:
      status === "queued" &&
      experiment.mode === "batch" &&
      !experiment.runKey &&
      Date.now() - experiment.createdAt.getTime() > STALLED_MS,
    pins: pinsOf(experiment),
  };
}

/** The cap that some of the experiment's work is waiting for, and whether other work goes on meanwhile. */
async function holdingCap(
  db: Db,
  { teamId, snapshot, series }: PlannedExperiment,
  { generation, grading }: Progress,
) {
  const cap = await reachedCap(db, teamId);
  const holdsAttempts = generation.queued > 0 && !!snapshot.connectionId && capBlocks(cap, "generation");
  const holdsGradings = grading.pending > 0 && series.some(({ pass }) => pass?.evaluatorVersion.connectionId);
  if (!cap || !(holdsAttempts || holdsGradings)) return null;

  return {
    cap,
    isPartial: generation.invoking + grading.executing + (holdsAttempts ? 0 : generation.queued) > 0,
  };
}

/** Describes experiments for a list, each with the figures from its digest and those of its human scores. */
export async function describeExperiments(context: Context, experiments: PlannedExperiment[]) {
  const { db } = context;
  const byPeople = await peopleFigures(context, experiments);
  const checks = await checksFor(db, experiments);
  const rows = experiments.map(async (experiment) => {
    const digest = storedDigest(experiment);
    const figures = { ...byPeople, ...(digest?.summaries ?? digest?.figures) };
    const scores = withChecks(experiment, checks).flatMap((info, index) => {
      const summary = figures[experiment.series[index]?.id ?? ""];
      if (!summary || info.isPairwise) return [];
      return { ...info, figure: summary.figure, interval: summary.interval, coverage: summary.coverage };
    });
    return { ...(await describeExperiment(db, experiment)), scores };
  });
  return Promise.all(rows);
}

export type DescribedExperiment = Awaited<ReturnType<typeof describeExperiment>>;

export type ExperimentRow = Awaited<ReturnType<typeof describeExperiments>>[number];

/** The same as `describeExperiment`, with what it has cost and what a retry would take up. */
export async function describeRun(db: Db, experiment: PlannedExperiment) {
  const row = await describeExperiment(db, experiment);
  const costs =
    storedDigest(experiment)?.costs ?? (await cached("costs", experiment, () => costsOf(db, experiment)));
  return {
    ...row,
    ...costs,
    // A digest from before reuse has no such counts.
    reused: costs.reused ?? NOTHING_REUSED,
  };
}

export type ExperimentRun = Awaited<ReturnType<typeof describeRun>>;

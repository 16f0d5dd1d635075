import { capBlocks } from "@/lib/core/spend/spend";
import type { Database } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { lockExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { writeDigest } from "../results/digest";
import { notifyOfCaps } from "../spend/caps";
import { notifyFinished } from "./notify-of-run";
import { takeLook } from "./take-look";
import type { Run } from "./take-over";
import { hasAttemptsFor, workLeft } from "./work-left";

/** An experiment that has done its cases up to a look has no job until that look is taken. */
async function waitsForLook(db: Database, experiment: PlannedExperiment): Promise<boolean> {
  const { earlyStopId, caseCount } = experiment;
  if (!earlyStopId) return false;
  return (await takeLook(db, earlyStopId)) || !(await hasAttemptsFor(db, experiment, caseCount));
}

/** Ends a run: the experiment is finished, or waits for a person or a cap, or gets a job for what is left. */
export async function finishRun(db: Database, { experiment, key }: Run): Promise<void> {
  const { id, teamId, snapshot } = experiment;
  const isIdle = (await workLeft(db, experiment)).isDone;
  if (isIdle && (await waitsForLook(db, experiment))) return;
  // Reading every score takes too long to do under the lock.
  const digest = isIdle ? await writeDigest(db, experiment) : null;

  await db.$transaction(async (tx) => {
    const runAgain = () => runtime().queue.send("experiment", id, tx);
    const { stopped, runKey } = await lockExperiment(tx, id);
    // Another run has taken over, so this one's view is stale, and its results may have outdated that run's digest.
    if (runKey !== key) return runAgain();

    const { isDone, hasQueued } = await workLeft(tx, experiment);
    const isFinished = isDone && digest !== null;
    const ending = isFinished
      ? { finishedAt: new Date(), digest: JSON.stringify(digest), pausedReason: null, cancelledAt: null }
      : { finishedAt: null, digest: null };
    await tx.experiment.update({ where: { id }, data: { ...ending, waitingUntil: null } });
    await tx.casePack.deleteMany({
      where: { experimentId: id, key: { not: isFinished ? digest.pack?.key : undefined } },
    });
    // A job that is repeated finishes the experiment again.
    if (isFinished && !experiment.finishedAt) await notifyFinished(tx, experiment, digest.progress);
    // Runs that commit at once can reach a cap that none of them sees.
    const cap = await notifyOfCaps(tx, teamId);
    if (isFinished || stopped) return;

    const canGenerate = hasQueued && !(snapshot.connectionId && capBlocks(cap, "generation"));
    if (cap === null || canGenerate || isDone) await runAgain();
  });
}

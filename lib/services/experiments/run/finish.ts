import type { Database, Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { writeDigest } from "../digest";
import { lockExperiment, type PlannedExperiment } from "../find-experiment";
import { countProgress } from "../progress";
import type { Run } from "./take-over";

async function hasWorkLeft(db: Db, experiment: PlannedExperiment): Promise<boolean> {
  const { generation, grading } = await countProgress(db, experiment);
  return generation.queued + generation.invoking + grading.pending + grading.executing > 0;
}

/** Ends a run: the experiment is finished, or waits for a person, or gets a job for what is left. */
export async function finish(db: Database, { experiment }: Run): Promise<void> {
  const { id } = experiment;
  // Reading every score takes too long to do under the lock.
  const digest = (await hasWorkLeft(db, experiment)) ? null : await writeDigest(db, experiment);

  await db.$transaction(async (tx) => {
    const { stopped } = await lockExperiment(tx, id);
    const isDone = digest !== null && !(await hasWorkLeft(tx, experiment));
    const ending = isDone
      ? { finishedAt: new Date(), digest, pausedReason: null, cancelledAt: null }
      : { finishedAt: null, digest: null };

    await tx.experiment.update({ where: { id }, data: { ...ending, waitingUntil: null } });
    if (!isDone && !stopped) await runtime().queue.send("experiment", id, tx);
  });
}

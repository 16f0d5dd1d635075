import { monthOf } from "@/lib/core/spend/spend";
import { log } from "@/lib/platform/log";
import type { JobHandler, QueueName } from "@/lib/platform/queue";
import { runtime } from "@/lib/platform/runtime";
import { generateOutput, requeueRuns } from "@/lib/services/reviews/run/generate-output";
import { requeueUnfinished } from "@/lib/services/running/requeue-unfinished";
import { runExperiment } from "@/lib/services/running/run-experiment";

const JOBS: Record<QueueName, JobHandler> = { experiment: runExperiment, scenario: generateOutput };

/** Once `shutdown` fires, jobs start no more calls and store the ones in flight. */
export async function startWorker(shutdown: AbortSignal): Promise<void> {
  for (const name of Object.keys(JOBS) as QueueName[]) {
    await runtime().queue.work(name, async (subjectId, expired) => {
      const start = Date.now();
      try {
        await JOBS[name](subjectId, AbortSignal.any([shutdown, expired]));
        log.debug({ [name]: subjectId, ms: Date.now() - start }, "A job ended");
      } catch (error) {
        log.error({ err: error, [name]: subjectId }, "A job failed, and will be tried again");
        throw error;
      }
    });
  }
  await requeueUnfinished();
  await requeueRuns();

  // An experiment that waits for a cap has no job, and a new month resets every cap.
  let month = monthOf(new Date());
  const timer = setInterval(() => {
    const now = monthOf(new Date());
    if (now !== month)
      requeueUnfinished().then(
        () => (month = now),
        (error) => log.error({ err: error }, "Waiting work could not be queued"),
      );
  }, 60_000).unref();
  shutdown.addEventListener("abort", () => clearInterval(timer));
}

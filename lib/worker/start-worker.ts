import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { requeueUnfinished } from "@/lib/services/experiments/run/requeue-unfinished";
import { runExperiment } from "@/lib/services/experiments/run/run-experiment";

/** Once `shutdown` fires, jobs start no more calls and store the ones in flight. */
export async function startWorker(shutdown: AbortSignal): Promise<void> {
  await runtime().queue.work("experiment", async (experimentId, expired) => {
    try {
      await runExperiment(experimentId, AbortSignal.any([shutdown, expired]));
    } catch (error) {
      log.error({ err: error, experimentId }, "An experiment's job failed, and will be tried again");
      throw error;
    }
  });
  await requeueUnfinished();
}

import { LOOK_EVERY_MS } from "@/lib/core/monitor/alert";
import { log } from "@/lib/platform/log";
import type { JobHandler, QueueName } from "@/lib/platform/queue";
import { runtime } from "@/lib/platform/runtime";
import { purgeDeleted, requeueDeletions } from "@/lib/services/deletion/purge-deleted";
import { keepIdleSlotsUntil } from "@/lib/services/endpoints/slots";
import { requeueErasures, runErasure } from "@/lib/services/erasure/run-erasure";
import { checkFloors } from "@/lib/services/monitors/check-floors";
import { countChangedHours } from "@/lib/services/monitors/count-hours";
import { pickChangedTraces } from "@/lib/services/monitors/pick-changed";
import { requeueMonitors, runMonitor } from "@/lib/services/monitors/run-monitor";
import { expireTraces } from "@/lib/services/retention/expire-traces";
import { generateOutput, requeueRuns } from "@/lib/services/reviews/run/generate-output";
import { requeueInNewMonth, requeueUnfinished } from "@/lib/services/running/requeue-unfinished";
import { runExperiment } from "@/lib/services/running/run-experiment";
import { pruneDeliveries, startDeliveries } from "@/lib/services/webhooks/deliver";
import { repeat, type Repeated } from "./repeat";

const JOBS: Record<QueueName, JobHandler> = {
  experiment: runExperiment,
  scenario: generateOutput,
  monitor: runMonitor,
  erasure: runErasure,
  deletion: purgeDeleted,
};

const REPEATED: Repeated[] = [
  { name: "Queueing work that waited for a new month", seconds: 60, work: requeueInNewMonth },
  { name: "Picking traces for monitors", seconds: 1.5, work: pickChangedTraces },
  { name: "Counting monitors' figures", seconds: 2, work: countChangedHours },
  { name: "Checking monitors' floors", seconds: LOOK_EVERY_MS / 1000, work: checkFloors },
  { name: "Queueing monitors that have work", seconds: 10, work: requeueMonitors },
  { name: "Sending webhooks", seconds: 1, work: startDeliveries },
  { name: "Pruning webhooks' deliveries", seconds: 3600, work: pruneDeliveries },
  { name: "Deleting old traces", seconds: 600, work: expireTraces },
];

/** Once `shutdown` fires, jobs start no more calls and store the ones in flight. */
export async function startWorker(shutdown: AbortSignal): Promise<void> {
  keepIdleSlotsUntil(shutdown);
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
  await requeueErasures();
  await requeueDeletions();
  for (const task of REPEATED) void repeat(task, shutdown);
}

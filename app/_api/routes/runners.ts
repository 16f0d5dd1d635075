import { calling, command, route } from "@/app/_api/operation";
import { jobEnding, ofRunner, pollInput, pollReply, runnerOffer } from "@/lib/core/suite/runner";
import { created } from "@/lib/core/web/api";
import { endRunnerJob, pollRunner } from "@/lib/services/runners/runner-work";
import { disconnectRunner, offerRunner } from "@/lib/services/runners/runners";

export const runnerRoutes = [
  route({
    at: "POST /runners",
    summary: "Connect a runner or renew its offer, as `assay connect` does",
    input: runnerOffer,
    data: created,
    ...calling(offerRunner),
  }),
  route({
    at: "POST /runners/{runnerId}/poll",
    summary: "Report on a job, or ask for one",
    input: pollInput,
    data: pollReply,
    ...calling(pollRunner),
  }),
  command({
    at: "POST /runners/{runnerId}/jobs/{jobId}/end",
    summary: "End a job",
    input: jobEnding,
    ...calling(endRunnerJob),
  }),
  command({
    at: "POST /runners/{runnerId}/leave",
    summary: "Go offline",
    input: ofRunner,
    ...calling(disconnectRunner),
  }),
];

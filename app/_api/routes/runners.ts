import { command, route } from "@/app/_api/operation";
import { jobEnding, leaveInput, pollInput, pollReply, runnerOffer } from "@/lib/core/suite/runner";
import { created } from "@/lib/core/web/api";
import { endRunnerJob, pollRunner } from "@/lib/services/runners/runner-work";
import { disconnectRunner, offerRunner } from "@/lib/services/runners/runners";

export const runnerRoutes = [
  route({
    at: "POST /runners",
    summary: "Connect a runner or renew its offer, as `assay connect` does",
    uses: [offerRunner],
    input: runnerOffer,
    data: created,
    run: (input, caller) => offerRunner(caller, input),
  }),
  route({
    at: "POST /runners/{runnerId}/poll",
    summary: "Report on a job, or ask for one",
    uses: [pollRunner],
    input: pollInput,
    data: pollReply,
    run: (input, caller) => pollRunner(caller, input),
  }),
  command({
    at: "POST /runners/{runnerId}/jobs/{jobId}/end",
    summary: "End a job",
    uses: [endRunnerJob],
    input: jobEnding,
    run: (input, caller) => endRunnerJob(caller, input),
  }),
  command({
    at: "POST /runners/{runnerId}/leave",
    summary: "Go offline",
    uses: [disconnectRunner],
    input: leaveInput,
    run: (input, caller) => disconnectRunner(caller, input),
  }),
];

import { setTimeout as sleep } from "node:timers/promises";
import { invalid } from "@/lib/core/errors";
import type { JobRequest } from "@/lib/core/suite/runner";
import { offerOf } from "@/lib/core/suite/runner";
import type { RunAttempt } from "@/lib/core/suite/upload";
import { contextOf } from "@/lib/core/trace/context";
import { parseJson } from "@/lib/core/values/json";
import type { LocalAgent } from "@/lib/engine/agents/agent";
import { failure } from "@/lib/engine/calls/answer";
import type { Completed } from "@/lib/engine/calls/call";
import { unsent } from "@/lib/engine/invoke";
import { caseHash } from "@/lib/files/content-hash";
import type { Database } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { isOnline, failLostJobs } from "./runners";

const POLL_MS = 300;

function completedBy(attempt: RunAttempt): Completed {
  const { status, output = null, context, errorCode, error, trace, latencyMs } = attempt;
  const answer =
    status === "succeeded"
      ? { output, context: context === undefined ? contextOf(null, trace) : context }
      : failure(errorCode ?? "agent_failed", error ?? "");
  return { status: "completed", answer, trace, latencyMs, charges: [] };
}

/** For a review's Run: a suite's agent, run by whichever runner offers this very snapshot. */
export function runnerAgent(db: Database, { teamId, starterId, snapshot }: PlannedExperiment): LocalAgent {
  return {
    endpoint: null,
    async run({ case: item }, { stop }) {
      const runner = (await db.runner.findMany({ where: { teamId, offer: { contains: snapshot.id } } })).find(
        isOnline,
      );
      const agent =
        runner && offerOf(runner).agents.find(({ snapshotId }) => snapshotId === snapshot.id)?.agent;
      if (!runner || !agent)
        throw invalid("No runner is online with this agent as it was. Start assay connect on its suite.");

      const request: JobRequest = {
        agent,
        caseId: item.id,
        runs: 1,
        review: { agentHash: snapshot.contentHash, caseHash: caseHash(item) },
      };
      let job = await db.runnerJob.create({
        data: { teamId, starterId, runnerId: runner.id, isForReview: true, request: JSON.stringify(request) },
      });
      const where = { id: job.id };

      while (job.status !== "ended" && job.status !== "lost" && !stop.aborted) {
        await sleep(POLL_MS);
        await failLostJobs(db, teamId);
        job = await db.runnerJob.findUniqueOrThrow({ where });
      }
      if (job.result) await db.runnerJob.update({ where, data: { result: null } });
      if (job.result) return completedBy(parseJson(job.result) as unknown as RunAttempt);
      if (job.status === "ended") return unsent(failure("request_failed", job.message ?? ""));

      const { count } = await db.runnerJob.updateMany({
        where: { ...where, status: "queued" },
        data: { status: "ended" },
      });
      return count > 0
        ? { status: "returned" }
        : unsent(
            failure(
              "invocation_indeterminate",
              "The runner or the server went away midway, so this was not run again.",
            ),
          );
    },
  };
}

// A baseline that lacks some of a job's cases is run beside the job, and reuses all that it has.
import { whyNotReusable } from "@/lib/core/agent/reuse";
import { kindOf, traitsOf, type AgentConfig } from "@/lib/core/agent/schema";
import { connectionsOf } from "@/lib/core/connection/config-connections";
import { AppError } from "@/lib/core/errors";
import type { ExperimentRecord } from "@/lib/core/experiment/api";
import type { LaunchSubject } from "@/lib/core/experiment/launch";
import type { Api } from "../api/client";

type Config = AgentConfig & { version?: string };

async function configOf(api: Api, agentId: string, snapshotId: string): Promise<Config | undefined> {
  const { snapshots } = await api.get<{ snapshots: { id: string; config: Config }[] }>(`/agents/${agentId}`);
  return snapshots.find(({ id }) => id === snapshotId)?.config;
}

/** One address serves one build at a time, which by now may be the candidate's. */
function mayBeReplaced(baseline: Config, candidate: Config | undefined): boolean {
  if (!kindOf(baseline).callsApp) return false;
  if (!candidate) return true;
  const isShared = connectionsOf(candidate).some((id) => connectionsOf(baseline).includes(id));
  return isShared && candidate.version !== baseline.version;
}

/** Why the baseline's agent cannot be run beside this job, if it cannot. `group` is the launch of both. */
export async function whyNotFilled(
  api: Api,
  baseline: ExperimentRecord,
  subject: LaunchSubject,
  group: object,
) {
  try {
    const config = await configOf(api, baseline.subject.agentId, baseline.snapshotId);
    if (!config || traitsOf(config).outputsFile || traitsOf(config).needsUsersMachine)
      return "The server cannot run its agent.";
    const candidate =
      subject.kind === "agent_snapshot"
        ? await configOf(api, subject.agentId, subject.snapshotId)
        : undefined;
    if (mayBeReplaced(config, candidate)) return "Its app's address may serve another build by now.";
    const refusal = whyNotReusable(config);
    if (refusal) return refusal;

    const { ready } = await api.post<{ ready: boolean }>("/evaluation/groups/readiness", group);
    return ready
      ? undefined
      : "Both together could need more calls than the team's limit for a launch, which an admin can raise under Usage.";
  } catch (error) {
    if (error instanceof AppError) return error.message;
    throw error;
  }
}

import { atomWithStorage, createJSONStorage } from "jotai/utils";
import type { AgentChoice, DatasetChoice, EvaluatorChoice } from "@/lib/actions/views";

export interface LaunchDraft {
  datasetId: string;
  /** Empty for the latest. */
  datasetVersion: string;
  /** Empty for all the cases. */
  sliceId: string;
  baselineId: string;
  candidateIds: string[];
  evaluatorIds: string[];
  /** The template that it began from, and the versions which that pins. */
  templateId?: string;
  sliceVersion?: number;
  evaluatorVersions: Record<string, number>;
  repetitions: string;
  concurrency: string;
  toolPolicy: string;
  name: string;
}

export interface LaunchChoices {
  datasets: DatasetChoice[];
  agents: AgentChoice[];
  evaluators: EvaluatorChoice[];
}

/** What the person has chosen so far. It outlasts a trip to add an agent or an evaluator. */
export const launchDraftAtom = atomWithStorage<Partial<LaunchDraft>>(
  "launch-draft",
  {},
  createJSONStorage(() => sessionStorage),
);

/** Fills in what has not been chosen from the newest things, as most often those are meant. What is gone is left empty. */
export function completeDraft(
  chosen: Partial<LaunchDraft>,
  { datasets, agents, evaluators }: LaunchChoices,
): LaunchDraft {
  const snapshots = agents.flatMap((agent) => agent.snapshots);
  const valid = (id: string | undefined, among: { id: string }[]) => among.find((item) => item.id === id)?.id;

  const own = agents.some(({ sample }) => !sample) ? agents.filter(({ sample }) => !sample) : agents;
  const [newest, second] =
    own[0] && own[0].snapshots.length > 1 ? own[0].snapshots : own.map((agent) => agent.snapshots[0]);
  const [baseline, candidate] = second ? [second, newest] : [newest, undefined];

  const dataset = chosen.datasetId ? datasets.find(({ id }) => id === chosen.datasetId) : datasets[0];

  return {
    repetitions: "1",
    concurrency: "8",
    toolPolicy: "read_only",
    name: "",
    evaluatorVersions: {},
    ...chosen,
    datasetId: dataset?.id ?? "",
    datasetVersion: (dataset?.id === chosen.datasetId && chosen.datasetVersion) || "",
    sliceId: valid(chosen.sliceId, dataset?.slices ?? []) ?? "",
    baselineId: (chosen.baselineId ? valid(chosen.baselineId, snapshots) : baseline?.id) ?? "",
    candidateIds:
      chosen.candidateIds?.filter((id) => valid(id, snapshots)) ?? (candidate ? [candidate.id] : []),
    evaluatorIds:
      chosen.evaluatorIds?.filter((id) => valid(id, evaluators)) ??
      evaluators
        // A launch adds the cases' own checks by itself, where there are any.
        .filter(({ sample, runsOwnChecks }) => sample === own[0]?.sample && !runsOwnChecks)
        .slice(0, 1)
        .map(({ id }) => id),
  };
}

/** Whether something that was chosen is no longer on offer. */
export function lostChoice(chosen: Partial<LaunchDraft>, draft: LaunchDraft): boolean {
  const keys = ["datasetId", "sliceId", "baselineId", "candidateIds", "evaluatorIds"] as const;
  return keys.some((key) => chosen[key] && String(chosen[key]) !== String(draft[key]));
}

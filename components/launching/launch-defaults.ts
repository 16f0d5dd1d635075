import type { AgentChoice, DatasetChoice, EvaluatorChoice, RecentLaunch } from "@/lib/actions/views";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import type { Chosen, LaunchDraft } from "./launch-draft";

export interface LaunchChoices {
  datasets: DatasetChoice[];
  agents: AgentChoice[];
  evaluators: EvaluatorChoice[];
  recent: RecentLaunch[];
}

const isAmong =
  (items: { id: string }[]) =>
  (id: string | null | undefined): id is string =>
    items.some((item) => item.id === id);

const snapshotsOf = (agents: AgentChoice[]) => agents.flatMap(({ snapshots }) => snapshots);

/** A sample agent counts as the team's own once it has been edited. */
const isOwn = ({ sample, snapshots }: AgentChoice) => !sample || snapshots.length > 1;

/** The earlier launch to copy defaults from: the last one that matches the choices so far, or else the last of all. */
function similarLaunch(
  chosen: Chosen,
  { agents, datasets, recent }: LaunchChoices,
): RecentLaunch | undefined {
  const subject = chosen.candidateIds?.[0] ?? chosen.baselineId;
  const agent = agents.find(({ snapshots }) => isAmong(snapshots)(subject));
  const usable = recent.filter(({ datasetId }) => isAmong(datasets)(datasetId));
  const ordinary = usable.filter(({ isFromReview }) => !isFromReview);
  const own = agents.filter(isOwn);
  const fieldsOf = (datasetId?: string) => datasets.find(({ id }) => id === datasetId)?.fields.join("\n");

  return (
    usable.find(({ id }) => id === chosen.like) ??
    usable.find(({ datasetId }) => datasetId === chosen.datasetId) ??
    usable.find(({ agentId }) => agentId === agent?.id) ??
    ordinary.find(({ evaluatorIds }) => evaluatorIds.some((id) => id === chosen.evaluatorIds?.[0])) ??
    ordinary.find(
      ({ agentId, datasetId }) => fieldsOf(datasetId) === fieldsOf(chosen.datasetId) && isAmong(own)(agentId),
    ) ??
    ordinary.find(({ agentId }) => own.length === 0 || isAmong(own)(agentId))
  );
}

/** Agents that suit any dataset, the last changed first. Sample agents are included only if there is no other. */
function likelyAgents({ agents, recent }: LaunchChoices): AgentChoice[] {
  const general = agents.filter(({ id }) => !recent.some((run) => run.isFromReview && run.agentId === id));
  const own = general.filter(isOwn);
  // Snapshot ids sort by the time of their creation.
  const changed = ({ snapshots }: AgentChoice) => snapshots[0]?.id ?? "";
  return (own.length > 0 ? own : general).toSorted((a, b) => (changed(a) < changed(b) ? 1 : -1));
}

/** The earlier launch's snapshots, unless a snapshot has been saved since the last launch. */
function defaultSnapshots(model: RecentLaunch | undefined, choices: LaunchChoices): string[] {
  const agents = likelyAgents(choices);
  const [newest, second] =
    agents[0] && agents[0].snapshots.length > 1
      ? agents[0].snapshots
      : agents.map(({ snapshots }) => snapshots[0]);
  const lastLaunch = choices.recent.find(({ isFromReview }) => !isFromReview)?.id ?? "";
  const isUntested = !!newest && newest.id > lastLaunch && !model?.isFromReview;

  if (!isUntested && model?.snapshotIds.every(isAmong(snapshotsOf(choices.agents)))) return model.snapshotIds;
  return [second, newest].flatMap((snapshot) => snapshot?.id ?? []);
}

function defaultCases(model: RecentLaunch | undefined, { datasets, recent }: LaunchChoices) {
  const dataset = datasets.find(({ id }) =>
    model ? id === model.datasetId : !recent.some((run) => run.isFromReview && run.datasetId === id),
  );
  return {
    datasetId: dataset?.id ?? "",
    datasetVersion: String(model?.datasetVersion ?? ""),
    sliceId: dataset?.slices.find(({ id }) => id === model?.sliceId)?.id ?? "",
  };
}

/** The earlier launch's evaluators or, as a guess, the newest evaluator. */
function defaultEvaluators(model: RecentLaunch | undefined, choices: LaunchChoices, dataset?: DatasetChoice) {
  // Cases that come from traces have no expected answer, which the evaluators of other cases may well need.
  const earlier = choices.datasets.find(({ id }) => id === model?.datasetId);
  if (earlier?.hasExpected && dataset && !dataset.hasExpected) return { evaluatorIds: [], isGuess: true };

  // A launch adds the cases' own checks by itself, where there are any.
  const offered = choices.evaluators.filter(({ runsOwnChecks }) => !runsOwnChecks);
  const used = model?.evaluatorIds.filter(isAmong(offered)) ?? [];
  if (used.length > 0 || model?.isFromReview) return { evaluatorIds: used, isGuess: false };

  const guess = offered.find(({ sample }) => sample === likelyAgents(choices)[0]?.sample);
  return { evaluatorIds: guess ? [guess.id] : [], isGuess: true };
}

/** Fills in what has not been chosen. What was chosen and is no longer on offer is left empty. */
export function completeDraft(chosen: Chosen, choices: LaunchChoices): LaunchDraft {
  const model = similarLaunch(chosen, choices);
  const isSnapshot = isAmong(snapshotsOf(choices.agents));
  const [usualBaseline, ...usualCandidates] = defaultSnapshots(model, choices);

  const cases = chosen.datasetId === undefined ? defaultCases(model, choices) : chosen;
  const dataset = choices.datasets.find(({ id }) => id === cases.datasetId);
  const usualEvaluators = defaultEvaluators(model, choices, dataset);
  const baselineId = chosen.baselineId ?? usualBaseline;

  return {
    repetitions: "1",
    concurrency: "8",
    toolPolicy: "read_only",
    name: "",
    evaluatorVersions: {},
    reuse: {},
    stopEarly: false,
    ...chosen,
    datasetId: dataset?.id ?? "",
    datasetVersion: (dataset && cases.datasetVersion) || "",
    sliceId: dataset?.slices.find(({ id }) => id === cases.sliceId)?.id ?? "",
    baselineId: isSnapshot(baselineId) ? baselineId : "",
    candidateIds: chosen.candidateIds?.filter(isSnapshot) ?? usualCandidates,
    evaluatorIds: chosen.evaluatorIds?.filter(isAmong(choices.evaluators)) ?? usualEvaluators.evaluatorIds,
    isPrimaryGuessed: chosen.isPrimaryGuessed ?? (!chosen.evaluatorIds && usualEvaluators.isGuess),
  };
}

/** If the user left the form to create a dataset, agent or evaluator, selects the one that they created. */
export function withAdded({ adding, ...chosen }: Chosen, choices: LaunchChoices): Chosen {
  const added = adding && choices[adding.section][0];
  if (!added || added.id <= adding.after) return chosen;

  const draft = completeDraft(chosen, choices);
  switch (adding.section) {
    case "datasets":
      return { ...chosen, datasetId: added.id, datasetVersion: "", sliceId: "", sliceVersion: undefined };
    case "evaluators":
      return {
        ...chosen,
        evaluatorIds: [...(draft.isPrimaryGuessed ? [] : draft.evaluatorIds), added.id],
        isPrimaryGuessed: false,
      };
    case "agents": {
      const snapshotId = choices.agents[0]?.snapshots[0]?.id ?? "";
      if (!chosen.baselineId) return { ...chosen, baselineId: undefined, candidateIds: undefined };
      return { ...chosen, candidateIds: [...(chosen.candidateIds ?? []).slice(0, MAX_ARMS - 2), snapshotId] };
    }
  }
}

/** The ids of what was chosen and is no longer on offer. */
export function lostChoices(chosen: Chosen, draft: LaunchDraft): string[] {
  const idsIn = ({ datasetId, sliceId, baselineId, candidateIds = [], evaluatorIds = [] }: Chosen) =>
    [datasetId, sliceId, baselineId, ...candidateIds, ...evaluatorIds].flatMap((id) => id || []);
  return idsIn(chosen).filter((id) => !idsIn(draft).includes(id));
}

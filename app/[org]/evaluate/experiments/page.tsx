import { createLoader, parseAsString, parseAsStringEnum } from "nuqs/server";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ExperimentsTable } from "@/components/experiments/experiments-table";
import { SelectedExperiments } from "@/components/experiments/selected-experiments";
import { ListPage } from "@/components/shell/list-page";
import { LIST_PARAMS } from "@/components/ui/list-params";
import { ParamSelect } from "@/components/ui/param-select";
import { EXPERIMENT_STAGES, type ExperimentStage } from "@/lib/core/experiment/status";
import { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import { findArchived } from "@/lib/services/archive/find-archived";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import { listExperiments } from "@/lib/services/results/list-experiments";

const loadParams = createLoader({
  ...LIST_PARAMS,
  dataset: parseAsString,
  agent: parseAsString,
  stage: parseAsStringEnum(Object.keys(EXPERIMENT_STAGES) as ExperimentStage[]),
});

export default async function Experiments({ params, searchParams }: PageProps) {
  const { read } = await openConsole(params);
  const { dataset, agent, stage, ...query } = await loadParams(searchParams);
  const filter = { datasetId: dataset || undefined, agentId: agent || undefined, stage: stage ?? undefined };
  const { rows, total } = await read(listExperiments, { ...query, ...filter });

  // An archived dataset or agent stays among the filter's options while it is selected.
  const archived = await read(findArchived, { ids: [dataset, agent].flatMap((id) => id || []) });
  const archivedAs = (kind: string) =>
    archived.flatMap(({ noun, id, name }) => (noun === kind ? { id, name: `${name} (archived)` } : []));

  const filters = [
    {
      param: "dataset",
      label: "Dataset",
      choices: [...(await read(listDatasetChoices, {})), ...archivedAs("dataset")],
    },
    {
      param: "agent",
      label: "Agent",
      choices: [...(await read(listAgentChoices, { withSuites: true })), ...archivedAs("agent")],
    },
    {
      param: "stage",
      label: "Status",
      choices: Object.entries(EXPERIMENT_STAGES).map(([id, name]) => ({ id, name })),
    },
  ].map(({ param, label, choices }) => (
    <ParamSelect
      key={param}
      {...{ param, label }}
      className="w-36"
      value=""
      options={[{ id: "", name: `Any ${label.toLowerCase()}` }, ...choices]}
    />
  ));

  return (
    <>
      <ListPage
        section="experiments"
        description="Each is one agent on one version of a dataset, and never changes afterwards."
        total={total}
        advice="Run two agents on the same cases to learn which is better."
        tools={filters}
        isFiltered={Object.values(filter).some(Boolean)}
      >
        <ExperimentsTable rows={rows} />
      </ListPage>
      <SelectedExperiments rows={rows} />
    </>
  );
}

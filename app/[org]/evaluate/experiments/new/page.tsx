import { openConsole, type PageProps } from "@/app/_support/open-console";
import { LaunchForm } from "@/components/launching/launch-form";
import { PageHeader } from "@/components/ui/page-header";
import { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import { listEvaluatorChoices } from "@/lib/services/evaluators/list-evaluator-choices";
import { listRecentLaunches } from "@/lib/services/launching/list-recent-launches";
import { listTemplates } from "@/lib/services/launching/templates";

export default async function NewExperiment({ params }: PageProps) {
  const { read, paths } = await openConsole(params, "evaluation.execute");
  return (
    <>
      <PageHeader parent={{ label: "Experiments", href: paths.list("experiments") }} title="New experiment" />
      <LaunchForm
        templates={await read(listTemplates, {})}
        recent={await read(listRecentLaunches, {})}
        datasets={await read(listDatasetChoices, {})}
        agents={await read(listAgentChoices, {})}
        evaluators={(await read(listEvaluatorChoices, {})).filter(({ isPairwise }) => !isPairwise)}
      />
    </>
  );
}

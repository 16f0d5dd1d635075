import { openConsole, type PageProps } from "@/app/_support/open-console";
import { AgentForm } from "@/components/agents/agent-form";
import { PageHeader } from "@/components/ui/page-header";
import { listConnectionChoices } from "@/lib/services/connections/list-connection-choices";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";

export default async function NewAgent({ params }: PageProps) {
  const { read, paths } = await openConsole(params, "agent.manage");
  return (
    <>
      <PageHeader parent={{ label: "Agents", href: paths.list("agents") }} title="New agent" />
      <AgentForm
        connections={await read(listConnectionChoices, {})}
        datasets={await read(listDatasetChoices, {})}
      />
    </>
  );
}

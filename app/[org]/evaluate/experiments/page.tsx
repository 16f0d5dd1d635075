import { FlaskConical } from "lucide-react";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ExperimentsTable } from "@/components/experiments/experiments-table";
import { ListPage } from "@/components/shell/list-page";
import { loadListParams } from "@/components/ui/list-params";
import { listExperiments } from "@/lib/services/experiments/list-experiments";

export default async function Experiments({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listExperiments, await loadListParams(searchParams));

  return (
    <ListPage
      title="Experiments"
      description="Each is one agent on one version of a dataset, and never changes afterwards."
      total={total}
      create={{ label: "New experiment", href: paths.create("experiments"), needs: "evaluation.execute" }}
      empty={{ icon: <FlaskConical />, advice: "Run two agents on the same cases to learn which is better." }}
    >
      <ExperimentsTable rows={rows} paths={paths} />
    </ListPage>
  );
}

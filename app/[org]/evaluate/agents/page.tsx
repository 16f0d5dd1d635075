import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ItemTable } from "@/components/shell/item-table";
import { ListPage } from "@/components/shell/list-page";
import { loadListParams } from "@/components/ui/list-params";
import { Time } from "@/components/ui/time";
import { kindOf } from "@/lib/core/agent/schema";
import { listAgents } from "@/lib/services/agents/list-agents";

export default async function Agents({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listAgents, await loadListParams(searchParams));

  return (
    <ListPage
      section="agents"
      description="What is under test: a prompt, your app, or a file of outputs."
      total={total}
      advice="Add what you have now, then the change that you hope is better."
    >
      <ItemTable
        label="Agents"
        rows={rows}
        hrefOf={({ id }) => paths.item("agents", id)}
        columns={[
          { title: "Kind", width: 7, cell: (row) => kindOf(row).label },
          { title: "Source", kind: "preview", cell: (row) => row.source },
          { title: "Snapshot", width: 5.5, cell: (row) => `#${row.snapshotNumber}` },
          { title: "Changed", width: 10.5, cell: (row) => <Time value={row.changedAt} /> },
        ]}
      />
    </ListPage>
  );
}

import { ItemList } from "@/app/_support/item-list";
import { type PageProps } from "@/app/_support/open-console";
import { timeColumn } from "@/components/ui/table";
import { kindOf } from "@/lib/core/agent/schema";
import { listAgents } from "@/lib/services/agents/list-agents";

export default function Agents(page: PageProps) {
  return (
    <ItemList
      page={page}
      section="agents"
      description="What is under test: a prompt, your app, or a file of outputs."
      list={listAgents}
      advice="Add what you have now, then the change that you hope is better."
      columns={[
        { title: "Kind", width: 7, cell: (row) => kindOf(row).label },
        { title: "Source", kind: "preview", cell: (row) => row.source },
        { title: "Snapshot", width: 5.5, cell: (row) => `#${row.snapshotNumber}` },
        timeColumn("Changed", "changedAt"),
      ]}
    />
  );
}

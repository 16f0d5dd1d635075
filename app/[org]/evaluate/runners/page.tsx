import { Terminal } from "lucide-react";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { OnlineBadge } from "@/components/runners/online-badge";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { RowLink, Table } from "@/components/ui/table";
import { formatCount } from "@/lib/core/values/text";
import { listRunners } from "@/lib/services/runners/runner-page";

export default async function Runners({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listRunners, await loadListParams(searchParams));

  return (
    <>
      <PageHeader
        title="Runners"
        description="Machines that run a suite's own agents, such as a coding agent, when you ask here."
      />
      <ListFrame
        noun="runners"
        total={total}
        filter={false}
        empty={
          <EmptyState
            icon={<Terminal />}
            title="No runner yet"
            action={<ButtonLink href={paths.access}>Make a token</ButtonLink>}
          >
            In a suite&apos;s folder, set <code>ASSAY_URL</code> and <code>ASSAY_TOKEN</code>, and run{" "}
            <code>assay connect</code>.
          </EmptyState>
        }
      >
        <Table
          label="Runners"
          rows={rows}
          columns={[
            {
              title: "Name",
              kind: "name",
              cell: ({ id, name }) => <RowLink href={paths.item("runners", id)}>{name}</RowLink>,
            },
            {
              title: "Status",
              kind: "status",
              width: 7,
              cell: ({ isOnline }) => <OnlineBadge isOnline={isOnline} />,
            },
            {
              title: "Agents",
              isMuted: true,
              cell: ({ agents }) => agents.map(({ agent }) => agent).join(", "),
            },
            { title: "Cases", width: 7, cell: ({ caseCount }) => formatCount(caseCount) },
          ]}
        />
      </ListFrame>
    </>
  );
}

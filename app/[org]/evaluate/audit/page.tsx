import { createLoader, parseAsStringEnum } from "nuqs/server";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ListFrame } from "@/components/ui/list-frame";
import { PAGE_PARAMS } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { ParamSelect } from "@/components/ui/param-select";
import { Table, timeColumn } from "@/components/ui/table";
import { AUDIT_AREAS, type AuditArea } from "@/lib/core/people/audit";
import { listAuditEvents } from "@/lib/services/audit/list-audit-events";

const loadParams = createLoader({
  ...PAGE_PARAMS,
  area: parseAsStringEnum(Object.keys(AUDIT_AREAS) as AuditArea[]),
});

export default async function AuditLog({ params, searchParams }: PageProps) {
  const { read } = await openConsole(params);
  const { area, ...query } = await loadParams(searchParams);
  const { rows, total } = await read(listAuditEvents, { ...query, area: area ?? undefined });
  const areas = Object.entries({ "": "Everything", ...AUDIT_AREAS }).map(([id, name]) => ({ id, name }));

  return (
    <>
      <PageHeader title="Audit log" description="Who changed what. Nobody can edit or remove an entry." />
      <ListFrame
        noun="entries"
        total={total}
        filter={<ParamSelect param="area" label="Area" value="" options={areas} />}
      >
        <Table
          label="Audit log"
          rows={rows}
          columns={[
            { title: "What", kind: "name", cell: ({ summary }) => summary },
            {
              title: "Who",
              width: 16,
              isMuted: true,
              cell: ({ user }) => <span title={user?.name}>{user?.email ?? "The command line"}</span>,
            },
            timeColumn("When", "createdAt"),
          ]}
        />
      </ListFrame>
    </>
  );
}

import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ItemTable } from "@/components/shell/item-table";
import { ListPage } from "@/components/shell/list-page";
import { loadListParams } from "@/components/ui/list-params";
import { CONNECTION_KINDS } from "@/lib/core/connection/schema";
import { own } from "@/lib/core/values/json";
import { formatCount } from "@/lib/core/values/text";
import { listConnections } from "@/lib/services/connections/list-connections";

export default async function Connections({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listConnections, await loadListParams(searchParams));

  return (
    <ListPage
      section="connections"
      description="The providers and apps that Assay may call. It calls nothing else."
      total={total}
      advice="Add a model provider with its key, or the address of your own app."
    >
      <ItemTable
        label="Connections"
        rows={rows}
        hrefOf={({ id }) => paths.item("connections", id)}
        columns={[
          { title: "Kind", width: 10.5, cell: ({ kind }) => own(CONNECTION_KINDS, kind)?.label ?? kind },
          { title: "Base URL", cell: (row) => row.baseUrl },
          {
            title: "Credentials",
            width: 7,
            cell: (row) =>
              row.oauth ? "OAuth" : row.hasKey ? "Key" : row.headerNames.length > 0 ? "Headers" : "None",
          },
          {
            title: "Limits",
            width: 9,
            cell: ({ maxConcurrency: atOnce, requestsPerMinute: rate }) =>
              [atOnce && `${formatCount(atOnce)} at once`, rate && `${formatCount(rate)} a minute`]
                .filter(Boolean)
                .join(", ") || "None",
          },
        ]}
      />
    </ListPage>
  );
}

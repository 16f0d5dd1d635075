import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ItemTable } from "@/components/shell/item-table";
import { ListPage } from "@/components/shell/list-page";
import { loadListParams } from "@/components/ui/list-params";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/core/values/text";
import { listDatasets } from "@/lib/services/datasets/list-datasets";

export default async function Datasets({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listDatasets, await loadListParams(searchParams));

  return (
    <ListPage
      section="datasets"
      description="The cases that agents are tested on. Every change makes a version."
      total={total}
      advice="Import a spreadsheet or a JSON file with one case in each row."
    >
      <ItemTable
        label="Datasets"
        rows={rows}
        hrefOf={({ id }) => paths.item("datasets", id)}
        columns={[
          { title: "Input fields", kind: "preview", cell: (row) => row.fields.join(", ") },
          { title: "Cases", width: 7, cell: (row) => formatCount(row.caseCount) },
          { title: "Version", width: 5.5, cell: (row) => row.version },
          { title: "Changed", width: 10.5, cell: (row) => <Time value={row.changedAt} /> },
        ]}
      />
    </ListPage>
  );
}

import { ItemList } from "@/app/_support/item-list";
import { type PageProps } from "@/app/_support/open-console";
import { timeColumn } from "@/components/ui/table";
import { formatCount } from "@/lib/core/values/text";
import { listDatasets } from "@/lib/services/datasets/list-datasets";

export default function Datasets(page: PageProps) {
  return (
    <ItemList
      page={page}
      section="datasets"
      description="The cases that agents are tested on. Every change makes a version."
      list={listDatasets}
      advice="Import a spreadsheet or a JSON file with one case in each row."
      columns={[
        { title: "Input fields", kind: "preview", cell: (row) => row.fields.join(", ") },
        { title: "Cases", width: 7, cell: (row) => formatCount(row.caseCount) },
        { title: "Version", width: 5.5, cell: (row) => row.version },
        timeColumn("Changed", "changedAt"),
      ]}
    />
  );
}

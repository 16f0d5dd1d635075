import type { ComponentProps } from "react";
import { ListPage } from "@/components/shell/list-page";
import { RowName } from "@/components/shell/row-name";
import { sectionOf } from "@/components/shell/sections";
import { loadListParams } from "@/components/ui/list-params";
import { Table, type Column } from "@/components/ui/table";
import type { UseCase } from "@/lib/services/use-case";
import { openConsole, type PageProps } from "./open-console";

interface Props<Row> extends Pick<ComponentProps<typeof ListPage>, "section" | "description" | "advice"> {
  page: PageProps;
  list: UseCase<Awaited<ReturnType<typeof loadListParams>>, { rows: Row[]; total: number }>;
  /** The columns after the name. */
  columns: Column<NoInfer<Row>>[];
}

type Item = { id: string; name: string; sample: boolean };

/** The page that lists a section's items in a table, searched and paged by the address. */
export async function ItemList<Row extends Item>({ page, list, columns, ...props }: Props<Row>) {
  const { read, paths } = await openConsole(page.params);
  const { rows, total } = await read(list, await loadListParams(page.searchParams));
  const nameOf = (row: Row) => <RowName href={paths.item(props.section, row.id)} item={row} />;

  return (
    <ListPage {...props} total={total}>
      <Table
        label={sectionOf(props.section).label}
        rows={rows}
        columns={[
          { title: "Name", kind: "name", cell: nameOf },
          ...columns.map((column) => ({ isMuted: true, ...column })),
        ]}
      />
    </ListPage>
  );
}

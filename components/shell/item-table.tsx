import { Table, type Column } from "../ui/table";
import { RowName } from "./row-name";

interface Props<Row> {
  label: string;
  rows: Row[];
  hrefOf(row: Row): string;
  /** The columns after the name. */
  columns: Column<Row>[];
}

export function ItemTable<Row extends { id: string; name: string; sample: boolean }>({
  label,
  rows,
  hrefOf,
  columns,
}: Props<Row>) {
  return (
    <Table
      label={label}
      rows={rows}
      keyOf={({ id }) => id}
      columns={[
        { title: "Name", kind: "name", cell: (row) => <RowName href={hrefOf(row)} item={row} /> },
        ...columns.map((column) => ({ isMuted: true, ...column })),
      ]}
    />
  );
}

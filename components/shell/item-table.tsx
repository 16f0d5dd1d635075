import { Table, type Column } from "../ui/table";
import { RowName } from "./row-name";

interface Props<Row> {
  label: string;
  rows: Row[];
  hrefOf(row: Row): string;
  /** Those after the name. */
  columns: Column<Row>[];
}

/** A table of named things, in which a row opens its thing. */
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

import type { ReactNode } from "react";
import { Table, Td, Th, Tr } from "../ui/table";
import { NameCell } from "./name-cell";

interface Props<Row> {
  label: string;
  rows: Row[];
  hrefOf(row: Row): string;
  /** Those after the name. `width` is a class. */
  columns: { title: string; width?: string; cell(row: Row): ReactNode }[];
}

/** A table of named things, in which a row opens its thing. */
export function ItemTable<Row extends { id: string; name: string; sample: boolean }>({
  label,
  rows,
  hrefOf,
  columns,
}: Props<Row>) {
  return (
    <Table label={label} className="min-w-200">
      <thead>
        <tr>
          <Th>Name</Th>
          {columns.map(({ title, width }) => (
            <Th key={title} className={width}>
              {title}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Tr key={row.id}>
            <NameCell href={hrefOf(row)} item={row} />
            {columns.map(({ title, cell }) => (
              <Td key={title} className="text-muted">
                {cell(row)}
              </Td>
            ))}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

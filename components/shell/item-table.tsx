import type { ReactNode } from "react";
import { cn } from "../ui/cn";
import { Table, Td, Th, Tr, WIDE_ONLY } from "../ui/table";
import { NameCell } from "./name-cell";

interface Props<Row> {
  label: string;
  rows: Row[];
  hrefOf(row: Row): string;
  /** Those after the name, of which a phone shows the first. `width` is a class. */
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
    <Table label={label} className="min-w-200 max-sm:min-w-0">
      <thead>
        <tr>
          <Th>Name</Th>
          {columns.map(({ title, width }, index) => (
            <Th key={title} className={cn(width, index > 0 && WIDE_ONLY)}>
              {title}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Tr key={row.id}>
            <NameCell href={hrefOf(row)} item={row} />
            {columns.map(({ title, cell }, index) => (
              <Td key={title} className={cn("text-muted", index > 0 && WIDE_ONLY)}>
                {cell(row)}
              </Td>
            ))}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

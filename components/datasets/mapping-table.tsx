import type { RequestOutput } from "@/lib/actions/requests";
import { COLUMN_ROLES, SINGLE_ROLES, type ColumnMapping, type ColumnRole } from "@/lib/core/schemas/import";
import { cn } from "../ui/cn";
import { Options, Select } from "../ui/inputs";
import { Table, Td, Th, Tr } from "../ui/table";
import { Preview } from "../ui/value";

interface Props {
  rows: RequestOutput<"previewImport">["rows"];
  mapping: ColumnMapping;
  /** Whether the file also holds what an agent answered. */
  withAnswers?: boolean;
  onChange(mapping: ColumnMapping): void;
}

/** A role that only one column can have passes to the newly chosen one. */
function withRole(mapping: ColumnMapping, chosen: string, role: ColumnRole): ColumnMapping {
  const isSingle = SINGLE_ROLES.includes(role);
  return mapping.map(([column, current]) => [
    column,
    column === chosen ? role : isSingle && current === role ? "metadata" : current,
  ]);
}

export function MappingTable({ rows, mapping, withAnswers, onChange }: Props) {
  const { output, context, ...caseRoles } = COLUMN_ROLES;

  return (
    <Table label="Preview" style={{ minWidth: `${mapping.length * 11}rem` }}>
      <thead>
        <tr>
          {mapping.map(([column, role]) => (
            <Th key={column} className={cn("py-3", role === "id" && "w-44")}>
              <span className="mb-1.5 block truncate text-sm text-ink">{column}</span>
              <Select
                aria-label={`Use of ${column}`}
                className="max-w-44 font-normal"
                value={role}
                onChange={(event) => onChange(withRole(mapping, column, event.target.value as ColumnRole))}
              >
                <Options labels={withAnswers ? { output, context, ...caseRoles } : caseRoles} />
              </Select>
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, index) => (
          <Tr key={index}>
            {mapping.map(([column, role], position) => (
              <Td key={column} className={cn(role === "ignore" && "text-muted line-through")}>
                <Preview text={cells[position] ?? null} />
              </Td>
            ))}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

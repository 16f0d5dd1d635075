import type { RequestOutput } from "@/lib/actions/requests";
import { COLUMN_ROLES, SINGLE_ROLES, type ColumnMapping, type ColumnRole } from "@/lib/core/dataset/import";
import { cn } from "../ui/cn";
import { Select } from "../ui/inputs";
import { Table } from "../ui/table";
import { Preview } from "../ui/value";

interface Props {
  rows: RequestOutput<"previewImport">["rows"];
  mapping: ColumnMapping;
  /** Whether the file also holds what an agent answered. */
  withAnswers?: boolean;
  onChange(mapping: ColumnMapping): void;
}

/** Gives a column a role. If only one column may have that role, any other loses it. */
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
    <Table
      label="Preview"
      rows={rows}
      columns={mapping.map(([column, role], position) => ({
        title: column,
        kind: "preview",
        width: role === "id" ? 11 : undefined,
        control: (
          <div className="py-2 stacked:py-0">
            <span className="mb-1.5 block text-sm text-ink">{column}</span>
            <Select
              aria-label={`Use of ${column}`}
              className="max-w-44 font-normal"
              value={role}
              onValue={(value) => onChange(withRole(mapping, column, value as ColumnRole))}
              labels={withAnswers ? { output, context, ...caseRoles } : caseRoles}
            />
          </div>
        ),
        cell: (cells: Props["rows"][number]) => (
          <span className={cn(role === "ignore" && "text-muted line-through")}>
            <Preview text={cells[position] ?? null} />
          </span>
        ),
      }))}
    />
  );
}

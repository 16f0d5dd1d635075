import { PARTS, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { SINGLE_ROLES, type ColumnMapping, type ColumnRole } from "@/lib/core/schemas/import";
import { storable } from "@/lib/core/text";
import { resolveMapping } from "@/lib/files/mapping";
import { cellAt, type Table } from "@/lib/files/table";
import type { Db } from "@/lib/platform/database/client";
import { findRevisions } from "./revisions";

/** The chosen mapping or else, for the columns that the dataset's last import also had, that import's. */
export async function mappingFor(
  db: Db,
  datasetId: string | undefined,
  table: Table,
  chosen?: ColumnMapping,
): Promise<ColumnMapping> {
  // A column such as `input.answer` marks an export, which says for itself how it is to be read.
  if (chosen || !datasetId || table.columns.some(splitColumn)) return resolveMapping(table, chosen);

  const latest = (where?: { mapping: { not: null } }) =>
    db.datasetVersion.findFirst({ where: { datasetId, ...where }, orderBy: { version: "desc" } });
  const { columns = [], version = 0 } = (await latest()) ?? {};

  // So does a file that, read by its names alone, has the dataset's own ids and columns.
  const byName = resolveMapping(table);
  const firstId = table.rows[0] && cellAt(table.rows[0], "id");
  const isExport =
    typeof firstId === "string" &&
    byName.every(([column, role]) => role === "id" || hasColumn(columns, column, role)) &&
    (await findRevisions(db, datasetId, version, [storable(firstId)])).size > 0;
  if (isExport) return byName;

  const remembered = JSON.parse((await latest({ mapping: { not: null } }))?.mapping ?? "[]") as ColumnMapping;
  if (remembered.some(([column, role]) => SINGLE_ROLES.includes(role) && !table.columns.includes(column)))
    return byName;

  // A column's use may have been changed in the editor since.
  const useToday = (column: string, role: ColumnRole) =>
    SINGLE_ROLES.includes(role)
      ? role
      : ([role, ...PARTS].find((part) => hasColumn(columns, column, part)) ?? role);
  return resolveMapping(
    table,
    remembered
      .filter(([column]) => table.columns.includes(column))
      .map(([column, role]) => [column, useToday(column, role)]),
  );
}

/** A file's column is one of the dataset's or, as `metadata` is in JSON, a whole part. */
function hasColumn(columns: Column[], name: string, role: ColumnRole): boolean {
  if (name === role) return columns.some((column) => column === role || column.startsWith(`${role}.`));
  return columns.includes(`${role}.${name}`);
}

import { splitColumn } from "@/lib/core/dataset/columns";
import { SINGLE_ROLES, type ColumnMapping } from "@/lib/core/schemas/import";
import { resolveMapping } from "@/lib/files/mapping";
import type { Table } from "@/lib/files/table";
import type { Db } from "@/lib/platform/database/client";

/** The chosen mapping or else, for the columns that the dataset's last import also had, that import's. */
export async function mappingFor(
  db: Db,
  datasetId: string | undefined,
  table: Table,
  chosen?: ColumnMapping,
): Promise<ColumnMapping> {
  // A column such as `input.answer` marks an export, which says for itself how it is to be read.
  if (chosen || !datasetId || table.columns.some(splitColumn)) return resolveMapping(table, chosen);

  const last = await db.datasetVersion.findFirst({
    where: { datasetId, mapping: { not: null } },
    orderBy: { version: "desc" },
  });
  const remembered = JSON.parse(last?.mapping ?? "[]") as ColumnMapping;
  const isLaidOutAlike = remembered.every(
    ([column, role]) => table.columns.includes(column) || !SINGLE_ROLES.includes(role),
  );
  return resolveMapping(
    table,
    isLaidOutAlike ? remembered.filter(([column]) => table.columns.includes(column)) : [],
  );
}

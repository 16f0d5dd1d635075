import type { ColumnMapping } from "@/lib/core/schemas/import";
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
  if (chosen || !datasetId) return resolveMapping(table, chosen);

  const last = await db.datasetVersion.findFirst({
    where: { datasetId, mapping: { not: null } },
    orderBy: { version: "desc" },
  });
  const remembered = JSON.parse(last?.mapping ?? "[]") as ColumnMapping;
  return resolveMapping(
    table,
    remembered.filter(([column]) => table.columns.includes(column)),
  );
}

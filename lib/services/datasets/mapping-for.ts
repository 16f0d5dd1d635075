import { PARTS, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { SINGLE_ROLES, type ColumnMapping, type ColumnRole } from "@/lib/core/dataset/import";
import { storable } from "@/lib/core/values/text";
import { resolveMapping } from "@/lib/files/mapping";
import { cellAt, type Table } from "@/lib/files/table";
import type { Db } from "@/lib/platform/database/client";
import { findRevisions } from "./revisions";

const REMEMBERED_IMPORTS = 20;

/** The chosen mapping or else, for each column that an earlier import also had, its role in the last such import. */
export async function mappingFor(
  db: Db,
  datasetId: string | undefined,
  table: Table,
  chosen?: ColumnMapping,
): Promise<ColumnMapping> {
  // A column such as `input.answer` marks an export, whose names already give its roles.
  if (chosen || !datasetId || table.columns.some(splitColumn)) return resolveMapping(table, chosen);

  const latest = await db.datasetVersion.findFirst({ where: { datasetId }, orderBy: { version: "desc" } });
  const { columns = [], version = 0 } = latest ?? {};

  // The names also decide if, read by them alone, the file has the dataset's own ids and columns.
  const byName = resolveMapping(table);
  const firstId = table.rows[0] && cellAt(table.rows[0], "id");
  const isExport =
    typeof firstId === "string" &&
    byName.every(([column, role]) => role === "id" || hasColumn(columns, column, role)) &&
    (await findRevisions(db, datasetId, version, [storable(firstId)])).size > 0;
  if (isExport) return byName;

  const imports = await db.datasetVersion.findMany({
    where: { datasetId, mapping: { not: null } },
    orderBy: { version: "desc" },
    take: REMEMBERED_IMPORTS,
  });
  const remembered = rememberedFor(
    byName,
    imports.flatMap(({ mapping }) => JSON.parse(mapping ?? "[]") as ColumnMapping),
  );

  // A column's role may have been changed in the editor since that import.
  const useToday = (column: string, role: ColumnRole) =>
    SINGLE_ROLES.includes(role)
      ? role
      : ([role, ...PARTS].find((part) => hasColumn(columns, column, part)) ?? role);
  return resolveMapping(
    table,
    remembered.map(([column, role]) => [column, useToday(column, role)]),
  );
}

/** The most recent earlier role of each of the file's columns. */
function rememberedFor(byName: ColumnMapping, newestFirst: ColumnMapping): ColumnMapping {
  const suggested = new Map(byName);
  const uses = new Map<string, ColumnRole>();
  const isTaken = (role: ColumnRole) => SINGLE_ROLES.includes(role) && [...uses.values()].includes(role);
  for (const [column, role] of newestFirst) {
    if (suggested.has(column) && !uses.has(column) && !isTaken(role)) uses.set(column, role);
  }

  // A column called `id` gets its role back if the column that took the role is not in this file.
  const getsRoleBack = (column: string) => {
    const role = suggested.get(column) ?? "input";
    return (
      SINGLE_ROLES.includes(role) &&
      !isTaken(role) &&
      newestFirst.some(([other, its]) => its === role && !suggested.has(other))
    );
  };
  return [...uses].filter(([column]) => !getsRoleBack(column));
}

/** Whether a file's column is one of the dataset's, or a whole part such as `metadata`. */
function hasColumn(columns: Column[], name: string, role: ColumnRole): boolean {
  if (name === role) return columns.some((column) => column === role || column.startsWith(`${role}.`));
  return columns.includes(`${role}.${name}`);
}

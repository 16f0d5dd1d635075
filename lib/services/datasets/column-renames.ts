// Each version records the columns that it renamed, so that older drafts, slices and files can follow them.
import { renamed, type Column, type Renames } from "@/lib/core/dataset/columns";
import type { Db } from "@/lib/platform/database/client";

/** The versions that renamed or removed a column, oldest first. */
export async function renameHistory(db: Db, datasetId: string) {
  const versions = await db.datasetVersion.findMany({
    where: { datasetId, renames: { not: null } },
    select: { version: true, createdAt: true, renames: true },
    orderBy: { version: "asc" },
  });
  return versions.map((row) => ({ ...row, renames: JSON.parse(row.renames ?? "[]") as Renames }));
}

export type RenameHistory = Awaited<ReturnType<typeof renameHistory>>;

/** What has happened to each column's name since a version. */
export async function renamesSince(
  db: Db,
  datasetId: string,
  baseVersion: number,
  headVersion: number,
): Promise<Renames[]> {
  return (await renameHistory(db, datasetId))
    .filter(({ version }) => version > baseVersion && version <= headVersion)
    .map(({ renames }) => renames);
}

/** A column's current name, or null if it was removed. */
export function currentName(column: Column, since: Renames[]): Column | null {
  return since.reduce<Column | null>((name, renames) => name && renamed(name, renames), column);
}

/** Like `currentName`, but a removed column keeps its name, so that an edit to it shows as a conflict. */
export function followRenames(column: Column, since: Renames[]): Column {
  return since.reduce((name, renames) => renamed(name, renames) ?? name, column);
}

/** Maps each former name of `columns`, unless a column has it now, to the current name. */
export async function formerNames(
  db: Db,
  datasetId: string,
  columns: Column[],
): Promise<Map<Column, Column>> {
  const history = (await renameHistory(db, datasetId)).map(({ renames }) => renames);
  const names = new Map<Column, Column>();
  for (const [index, renames] of history.entries()) {
    for (const [from] of renames) {
      const today = currentName(from, history.slice(index));
      if (today && columns.includes(today) && !columns.includes(from)) names.set(from, today);
      else names.delete(from);
    }
  }
  return names;
}

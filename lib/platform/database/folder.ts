import { existsSync } from "node:fs";
import { cp, open, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import type { Pool } from "pg";
import { invalid } from "@/lib/core/errors";
import type { Config } from "../config";

export const databaseFolder = (dataDir: string) => path.join(dataDir, "database");

/** For a command that has no use for a new, empty installation. */
export function checkFolderHasDatabase({ databaseUrl, dataDir }: Config): void {
  if (!databaseUrl && !existsSync(databaseFolder(dataDir)))
    throw invalid(`${dataDir} has no database. Name the data folder with --data.`);
}

/** Has `fill` make the folder aside, and then moves it into place, so that it is there whole or not at all. */
export async function createFolderAtomically(
  folder: string,
  fill: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${folder}.new`;
  const remove = (name: string) => rm(name, { recursive: true, force: true });
  try {
    await remove(draft);
    await fill(draft);
    for (const entry of await readdir(draft, { recursive: true, withFileTypes: true })) {
      const file = entry.isFile() && (await open(path.join(entry.parentPath, entry.name), "r+"));
      if (file) await file.sync().finally(() => file.close());
    }
    await remove(folder);
    await rename(draft, folder);
  } finally {
    await remove(draft);
  }
}

/** The embedded database writes only for its one connection, so its files stand still while that is held. */
export function copyDatabase(pool: Pool, from: string, to: string): Promise<void> {
  return createFolderAtomically(to, async (draft) => {
    const client = await pool.connect();
    await cp(from, draft, { recursive: true }).finally(() => client.release());
  });
}

import { existsSync } from "node:fs";
import { cp, open, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import type { Pool } from "pg";
import { invalid } from "@/lib/core/errors";
import type { Config } from "../config";

export const databaseFolder = (dataDir: string) => path.join(dataDir, "database");

/** Refuses an empty data folder, for commands that have no use for a new installation. */
export function checkFolderHasDatabase({ databaseUrl, dataDir }: Config): void {
  if (!databaseUrl && !existsSync(databaseFolder(dataDir)))
    throw invalid(`${dataDir} has no database. Name the data folder with --data.`);
}

/** `fill` builds the folder under a temporary name, and it is then renamed into place. */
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

/** The embedded database writes only for its one connection, so its files are safe to copy while that is held. */
export function copyDatabase(pool: Pool, from: string, to: string): Promise<void> {
  return createFolderAtomically(to, async (draft) => {
    const client = await pool.connect();
    await cp(from, draft, { recursive: true }).finally(() => client.release());
  });
}

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import { messageOf, unavailable } from "@/lib/core/errors";
import { isInUse } from "../data-folder";
import { lockFile } from "../lock-file";
import { copyDatabase, databaseFolder } from "./folder";

// Only the server can reach its embedded database, so another process leaves a request file and gets a copy.

function placesIn(dataDir: string) {
  const root = path.join(dataDir, ".backup-copy");
  return { root, wanted: path.join(root, "wanted"), failed: path.join(root, "failed") };
}

export async function copyIfWanted(pool: Pool, dataDir: string): Promise<void> {
  const { root, wanted, failed } = placesIn(dataDir);
  if (!existsSync(root)) return;
  const unlock = lockFile(`${root}.lock`);
  if (unlock) {
    // The process that asked for the copy has been stopped.
    return rm(root, { recursive: true, force: true }).finally(unlock);
  }

  if (!existsSync(wanted)) return;
  await copyDatabase(pool, databaseFolder(dataDir), databaseFolder(root))
    .catch((error: unknown) => writeFileSync(failed, messageOf(error)))
    .finally(() => rmSync(wanted, { force: true }));
}

/** Gives `work` exclusive use of a data folder: this one or, while a server runs in it, a copy. */
export async function withOwnFolder<T>(dataDir: string, work: (folder: string) => Promise<T>): Promise<T> {
  if (!isInUse(dataDir)) return work(dataDir);

  const { root, wanted, failed } = placesIn(dataDir);
  const unlock = lockFile(`${root}.lock`);
  if (!unlock) throw unavailable(`Another backup of ${dataDir} is under way.`);
  const clear = () => rmSync(root, { recursive: true, force: true });
  try {
    clear();
    mkdirSync(root);
    writeFileSync(wanted, "");
    while (existsSync(wanted)) {
      if (!isInUse(dataDir)) return await work(dataDir);
      await sleep(100);
    }
    if (existsSync(databaseFolder(root))) return await work(root);
    const reason = existsSync(failed) ? readFileSync(failed, "utf8") : "no reason was given";
    throw unavailable(`The server could not copy its database (${reason}).`);
  } finally {
    clear();
    unlock();
  }
}

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Pool } from "pg";
import { AppError, messageOf } from "@/lib/core/errors";
import { log } from "../log";
import { writeFileAtomically } from "../write-atomically";
import { copyDatabase } from "./folder";
import { appliedMigrations, pendingMigrations, shippedMigrations, type MigrationName } from "./migrate";

// Opening the embedded database writes to it, so a file beside its data says which migrations it has had.

const fileIn = (folder: string) => path.join(folder, "migrations.json");

/** Refuses the folder of a newer release. A new one has nothing due. */
export function pendingMigrationsIn(folder: string): MigrationName[] {
  if (!existsSync(fileIn(folder))) return [];
  return pendingMigrations(JSON.parse(readFileSync(fileIn(folder), "utf8")) as MigrationName[], folder);
}

export function noteRelease(folder: string): void {
  const migrations = shippedMigrations().map(({ name, checksum }) => ({ name, checksum }));
  if (!existsSync(fileIn(folder)) || pendingMigrationsIn(folder).length > 0)
    writeFileAtomically(fileIn(folder), JSON.stringify(migrations));
}

export async function copyBeforeUpgrade(pool: Pool, folder: string): Promise<void> {
  if (pendingMigrationsIn(folder).length === 0) return;
  // The file may be behind the database, after a kill just past the commit. The copy from before then has to stay.
  const [first] = pendingMigrations(await appliedMigrations(pool));
  if (!first) return;

  const copy = `${folder}.before-${first.name}`;
  await copyDatabase(pool, folder, copy).catch((error: unknown) => {
    throw new AppError(
      "unavailable",
      `The database was not migrated, since it cannot be copied first (${messageOf(error)}).`,
    );
  });
  log.info({ copy }, "The database was copied before its migration");
}

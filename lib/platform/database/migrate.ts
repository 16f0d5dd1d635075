import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { Pool } from "pg";
import { AppError } from "@/lib/core/errors";
import { packageFile } from "../config";

const LOCK = 0x61737361;

/** Prisma's own table, so that its command line agrees on what has been applied. */
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

function shippedMigrations() {
  const folders = readdirSync(packageFile("prisma", "migrations"), { withFileTypes: true });
  const names = folders.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return names.sort().map((name) => {
    const sql = readFileSync(packageFile("prisma", "migrations", name, "migration.sql"), "utf8");
    return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
  });
}

/** Applies every migration that is due, all or none, while any other process that starts waits its turn. */
export async function migrate(pool: Pool): Promise<void> {
  const shipped = shippedMigrations();
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    await client.query("SELECT pg_advisory_xact_lock($1)", [LOCK]);
    await client.query(HISTORY_TABLE);

    const { rows } = await client.query<{ name: string; checksum: string }>(
      "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE rolled_back_at IS NULL",
    );
    const unknown = rows.find((row) => !shipped.some(({ checksum }) => checksum === row.checksum));
    if (unknown) {
      throw new AppError(
        "unavailable",
        `The database belongs to another program or release (it has the migration ${unknown.name}), so it was left as it is.`,
      );
    }

    for (const { name, sql, checksum } of shipped.filter(
      ({ name }) => !rows.some((row) => row.name === name),
    )) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
    }
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back whatever was not committed.
    client.release(true);
  }
}

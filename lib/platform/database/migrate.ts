import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { escapeIdentifier, escapeLiteral, type ClientBase, type Pool, type PoolClient } from "pg";
import { AppError } from "@/lib/core/errors";
import { hashOf } from "@/lib/files/content-hash";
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

export interface MigrationName {
  name: string;
  checksum: string;
}

type Migration = MigrationName & { sql: string };

export function shippedMigrations(): Migration[] {
  const folders = readdirSync(packageFile("prisma", "migrations"), { withFileTypes: true });
  const names = folders.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return names.sort().map((name) => {
    const sql = readFileSync(packageFile("prisma", "migrations", name, "migration.sql"), "utf8");
    return { name, sql, checksum: hashOf(sql) };
  });
}

/** What this release would add to something that has had these. It refuses one that it does not know. */
export function pendingMigrations(applied: MigrationName[], subject = "The database"): Migration[] {
  const shipped = shippedMigrations();
  const unknown = applied.find((row) => !shipped.some(({ checksum }) => checksum === row.checksum));
  if (unknown) {
    throw new AppError(
      "unavailable",
      `${subject} belongs to a newer release or another program (it has the migration ${unknown.name}), so it was left as it is.`,
    );
  }
  return shipped.filter(({ name }) => !applied.some((row) => row.name === name));
}

export async function appliedMigrations(client: Pool | PoolClient): Promise<MigrationName[]> {
  const { rows } = await client.query<MigrationName>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE rolled_back_at IS NULL ORDER BY 1",
  );
  return rows;
}

export async function applyMigrations(client: PoolClient, migrations: Migration[]): Promise<void> {
  for (const { name, sql, checksum } of migrations) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

/** All or nothing, while any other process that starts waits its turn. */
export async function withMigrationLock<T>(pool: Pool, work: (client: PoolClient) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    await client.query("SELECT pg_advisory_xact_lock($1)", [LOCK]);
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } finally {
    // Closing the connection rolls back whatever was not committed.
    client.release(true);
  }
}

export async function hasSchema(client: Pick<ClientBase, "query">, schema: string): Promise<boolean> {
  return (await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema])).rowCount !== 0;
}

/** A connection's `alias` is kept as the comment on the history table. */
export async function recordedAlias(client: Pick<ClientBase, "query">, schema: string) {
  const { rows } = await client.query<{ alias: string | null }>(
    `SELECT obj_description(c.oid, 'pg_class') AS alias FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE nspname = $1 AND relname = '_prisma_migrations'`,
    [schema],
  );
  return rows[0]?.alias;
}

/** Gives `work` the migrations that are due, in a schema that is made if need be. */
export function changeSchema<T>(
  { pool, schema, alias }: { pool: Pool; schema: string; alias?: string },
  work: (client: PoolClient, due: Migration[]) => Promise<T>,
): Promise<T> {
  return withMigrationLock(pool, async (client) => {
    // IF NOT EXISTS would need the right to create schemas even where this one is there.
    if (!(await hasSchema(client, schema))) await client.query(`CREATE SCHEMA ${escapeIdentifier(schema)}`);
    // The role's own path may go on to a schema with another program's tables and types of the same names.
    await client.query(`SET LOCAL search_path = ${escapeIdentifier(schema)}`);
    await client.query(HISTORY_TABLE);
    if (alias) await client.query(`COMMENT ON TABLE _prisma_migrations IS ${escapeLiteral(alias)}`);
    return work(client, pendingMigrations(await appliedMigrations(client)));
  });
}

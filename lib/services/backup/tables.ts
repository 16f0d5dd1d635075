import { escapeIdentifier, type PoolClient } from "pg";
import { shippedMigrations } from "@/lib/platform/database/migrate";

/** Their rows are about the running processes and who is signed in. A restore must not bring a session back. */
const TRANSIENT = ["ConnectionSlot", "SecretCheck", "Session"];

/** Those that a migration made. Another program may have its own beside them. */
async function ownNames(client: PoolClient, kind: "TABLE" | "TYPE"): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    kind === "TABLE"
      ? "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
      : "SELECT typname::text AS name FROM pg_type WHERE typtype = 'e' AND pg_type_is_visible(oid)",
  );
  const sql = shippedMigrations()
    .map((migration) => migration.sql)
    .join();
  return rows
    .map(({ name }) => name)
    .filter((name) => sql.includes(`${kind} "${name}"`) || sql.includes(`RENAME TO "${name}"`));
}

/** The queue's are not among them, since jobs are made again from rows. */
export async function storedTables(client: PoolClient): Promise<string[]> {
  return (await ownNames(client, "TABLE")).filter((name) => !TRANSIENT.includes(name));
}

export async function undoMigrations(client: PoolClient): Promise<void> {
  for (const kind of ["TABLE", "TYPE"] as const) {
    const names = await ownNames(client, kind);
    if (names.length > 0) await client.query(`DROP ${kind} ${names.map(escapeIdentifier).join()}`);
  }
  await client.query("DELETE FROM _prisma_migrations");
}

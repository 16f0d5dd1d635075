import { escapeIdentifier, type PoolClient } from "pg";
import { shippedMigrations } from "@/lib/platform/database/migrate";

/** Tables of running processes and sign-ins, which are not backed up. A restore must not bring a session back. */
const TRANSIENT = ["ConnectionSlot", "SecretCheck", "Session"];

/** The tables or types that Assay's migrations made. Another program may have its own beside them. */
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

/** The tables to back up. The queue's are left out, since jobs are recreated from rows. */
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

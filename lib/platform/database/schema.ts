// On a PostgreSQL server, Assay keeps to one schema for its tables and one for its queue.
import { escapeIdentifier, type PoolClient } from "pg";
import { invalid, unavailable } from "@/lib/core/errors";
import { plural } from "@/lib/core/values/text";
import { hashOf } from "@/lib/files/content-hash";
import { shippedMigrations } from "./migrate";

export const DEFAULT_SCHEMA = "public";

/** The queue never uses pg-boss's default schema, where another app's jobs may be. */
export function queueSchemaOf(schema: string): string {
  // pg-boss takes only short, plain names.
  return schema === DEFAULT_SCHEMA ? "assay_queue" : `assay_queue_${hashOf(schema).slice(0, 12)}`;
}

/** `pg` ignores Prisma's `?schema=`, so this turns it into the search path. */
export function withSearchPath(url: string): { connectionString: string; namedSchema?: string } {
  const [address, ...query] = url.split("?");
  const parameters = new URLSearchParams(query.join("?"));
  const namedSchema = parameters.get("schema");
  // PgBouncer refuses `options`, so the default schema does without.
  if (!namedSchema || namedSchema === DEFAULT_SCHEMA) return { connectionString: url };
  // Prisma does not escape a quote, and PostgreSQL cuts a longer name short.
  if (!/^[\w -]{1,63}$/.test(namedSchema))
    throw invalid("The schema in DATABASE_URL must be a name of up to 63 letters, digits, _ and -.");

  const searchPath = escapeIdentifier(namedSchema).replaceAll(" ", "\\ ");
  parameters.set("options", `${parameters.get("options") ?? ""} -c search_path=${searchPath}`);
  return { connectionString: `${address}?${parameters}`, namedSchema };
}

/** Tables and views, less those that came with an extension. */
async function tablesIn(client: PoolClient, schema: string): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT relname::text AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE nspname = $1 AND relkind IN ('r', 'p', 'v', 'm', 'f')
       AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')
     ORDER BY 1`,
    [schema],
  );
  return rows.map(({ name }) => name);
}

/** Compares checksums, since another Prisma app has the same history table and may use the same migration names. */
async function holdsAssay(client: PoolClient, schema: string, tables: string[]): Promise<boolean> {
  if (!tables.includes("_prisma_migrations") || !tables.includes("SetupLink")) return false;
  const { rowCount } = await client.query(
    `SELECT FROM ${escapeIdentifier(schema)}._prisma_migrations WHERE checksum = ANY($1)`,
    [shippedMigrations().map(({ checksum }) => checksum)],
  );
  return rowCount !== 0;
}

/** Refuses a schema that belongs to another program. It changes nothing. */
export async function checkSchema(client: PoolClient, schema: string, place: string): Promise<void> {
  const tables = await tablesIn(client, schema);
  if (await holdsAssay(client, schema, tables)) return;

  // Releases without the table SecretCheck stored everything in the default schema, whichever one the URL named.
  const byDefault = await tablesIn(client, DEFAULT_SCHEMA);
  if (!byDefault.includes("SecretCheck") && (await holdsAssay(client, DEFAULT_SCHEMA, byDefault))) {
    throw unavailable(
      `DATABASE_URL names the schema ${schema}, but Assay's data is in the schema ${DEFAULT_SCHEMA} of that database; take schema= out of the URL.`,
    );
  }

  if (tables.length === 0) return;
  const example = tables.find((name) => !name.startsWith("_")) ?? tables[0];
  throw unavailable(
    `DATABASE_URL leads to ${place}, which has ${plural(tables.length, "table")} of another program (such as ${example}), so it was left as it is. Unset DATABASE_URL to use the data folder, or name an empty database, or a new schema with ?schema=assay.`,
  );
}

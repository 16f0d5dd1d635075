import { createWriteStream, existsSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { escapeIdentifier, type PoolClient } from "pg";
import { AppError, invalid, messageOf, unavailable } from "@/lib/core/errors";
import type { Config } from "@/lib/platform/config";
import { secretOf } from "@/lib/platform/data-folder";
import { connect } from "@/lib/platform/database/connect";
import { checkFolderHasDatabase } from "@/lib/platform/database/folder";
import { withOwnFolder } from "@/lib/platform/database/live-copy";
import { appliedMigrations, pendingMigrations } from "@/lib/platform/database/migrate";
import { createSecrets } from "@/lib/platform/secrets";
import { isOwnSecret } from "../secret/stored-secret";
import { END, FORMAT } from "./format";
import { storedTables } from "./tables";

const LINE = { rows: 2000, bytes: 8 * 2 ** 20 };

/** How many rows fit on a line if each is as long as the longest. A value's length is known without reading it. */
async function rowsPerLine(client: PoolClient, table: string): Promise<number> {
  const { rows: columns } = await client.query<{ name: string }>(
    `SELECT quote_ident(attname) AS name FROM pg_attribute
     WHERE attrelid = $1::regclass AND atttypid IN ('text'::regtype, 'bytea'::regtype)`,
    [table],
  );
  const lengths = columns.map(({ name }) => `coalesce(octet_length(${name}), 0)`);
  const { rows } = await client.query<{ longest: number | null }>(
    `SELECT max(${[1, ...lengths].join(" + ")}) AS longest FROM ${table}`,
  );
  return Math.min(LINE.rows, Math.ceil(LINE.bytes / (rows[0]?.longest ?? 1)));
}

async function* linesOf(client: PoolClient, name: string): AsyncGenerator<string> {
  const table = escapeIdentifier(name);
  const count = await rowsPerLine(client, table);
  await client.query(`DECLARE dump NO SCROLL CURSOR FOR SELECT row_to_json(t)::text AS row FROM ${table} t`);
  for (;;) {
    const { rows } = await client.query<{ row: string }>(`FETCH ${count} FROM dump`);
    if (rows.length === 0) break;
    yield `${name} [${rows.map(({ row }) => row).join()}]\n`;
  }
  await client.query("CLOSE dump");
}

/** Yields a consistent snapshot of every table. */
async function* dump(client: PoolClient, secret: string | undefined): AsyncGenerator<string> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  const tables = await storedTables(client);
  if (tables.length === 0) throw invalid("The database has nothing of Assay's.");
  const migrations = await appliedMigrations(client);
  pendingMigrations(migrations);
  if (secret && !(await isOwnSecret(client, createSecrets(secret))))
    throw invalid("This installation has another secret. Give the server's ASSAY_SECRET or --data.");

  yield `${JSON.stringify({ format: FORMAT, createdAt: new Date(), migrations, secret })}\n`;
  for (const name of tables) yield* linesOf(client, name);
  yield `${END}\n`;
}

/** The file appears only once it is complete and on disk. The database is not migrated. Returns where it was read from. */
export async function writeBackup(
  config: Config,
  file: string,
  { withSecret }: { withSecret?: boolean },
): Promise<string> {
  if (existsSync(file)) throw invalid(`${file} is there already. Choose another name.`);
  if (!existsSync(path.dirname(file))) throw invalid(`There is no folder ${path.dirname(file)}.`);
  checkFolderHasDatabase(config);
  const draft = `${file}.${process.pid}.part`;
  process.once("exit", () => rmSync(draft, { force: true }));

  async function write(dataDir: string) {
    const { pool, place, close } = await connect({ ...config, dataDir });
    const client = await pool.connect();
    try {
      await pipeline(
        dump(client, withSecret ? secretOf(config) : undefined),
        createGzip({ level: 3 }),
        createWriteStream(draft, { mode: 0o600, flush: true }),
      );
      await rename(draft, file);
      return place;
    } catch (error) {
      throw error instanceof AppError ? error : unavailable(`${file} was not written (${messageOf(error)}).`);
    } finally {
      client.release(true);
      await close();
    }
  }
  if (config.databaseUrl) return write(config.dataDir);
  await withOwnFolder(config.dataDir, write);
  return config.dataDir;
}

import { createWriteStream, existsSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { escapeIdentifier, type PoolClient } from "pg";
import { AppError, invalid, messageOf } from "@/lib/core/errors";
import type { Config } from "@/lib/platform/config";
import { folderSecret } from "@/lib/platform/data-folder";
import { connect } from "@/lib/platform/database/connect";
import { databaseFolder } from "@/lib/platform/database/folder";
import { withOwnFolder } from "@/lib/platform/database/live-copy";
import { appliedMigrations, dueAfter } from "@/lib/platform/database/migrate";
import { createSecrets } from "@/lib/platform/secrets";
import { sealedValues, type SecretColumns } from "../connections/columns";
import { END, FORMAT, WITH_SECRETS } from "./format";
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

async function checkSecret(client: PoolClient, secret: string): Promise<void> {
  const { decrypt } = createSecrets(secret);
  const { rows } = await client.query<SecretColumns>(`SELECT secret, headers, oauth FROM "${WITH_SECRETS}"`);
  const sealed = rows.flatMap(sealedValues);
  if (sealed.length > 0 && sealed.every((value) => decrypt(value) === undefined))
    throw invalid(
      "The stored keys were encrypted with another secret. Give the server's ASSAY_SECRET or --data, or enter a key again.",
    );
}

/** Everything as it stood at one moment. */
async function* dump(client: PoolClient, secret: string): AsyncGenerator<string> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  const tables = await storedTables(client);
  if (tables.length === 0) throw invalid("The database has nothing of Assay's.");
  const migrations = await appliedMigrations(client);
  dueAfter(migrations);
  await checkSecret(client, secret);

  yield `${JSON.stringify({ format: FORMAT, createdAt: new Date(), migrations, secret })}\n`;
  for (const name of tables) yield* linesOf(client, name);
  yield `${END}\n`;
}

/** The file appears once it is whole and on disk. The database is not migrated. */
export async function writeBackup(config: Config, file: string): Promise<void> {
  if (existsSync(file)) throw invalid(`${file} is there already. Choose another name.`);
  if (!existsSync(path.dirname(file))) throw invalid(`There is no folder ${path.dirname(file)}.`);
  if (!config.databaseUrl && !existsSync(databaseFolder(config.dataDir)))
    throw invalid(`${config.dataDir} has no database. Name the data folder with --data.`);
  const secret = config.secret ?? folderSecret(config.dataDir);
  const draft = `${file}.${process.pid}.part`;
  process.once("exit", () => rmSync(draft, { force: true }));

  async function write(dataDir: string) {
    const { pool, close } = await connect({ ...config, dataDir });
    const client = await pool.connect();
    try {
      await pipeline(
        dump(client, secret),
        createGzip({ level: 3 }),
        createWriteStream(draft, { mode: 0o600, flush: true }),
      );
      await rename(draft, file);
    } catch (error) {
      throw error instanceof AppError
        ? error
        : new AppError("unavailable", `${file} was not written (${messageOf(error)}).`);
    } finally {
      client.release(true);
      await close();
    }
  }
  await (config.databaseUrl ? write(config.dataDir) : withOwnFolder(config.dataDir, write));
}

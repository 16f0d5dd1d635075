import { createReadStream, existsSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { escapeIdentifier, type PoolClient } from "pg";
import { AppError, invalid, messageOf, unavailable } from "@/lib/core/errors";
import { tryParseJson } from "@/lib/core/values/json";
import { linesOfBytes } from "@/lib/files/lines";
import type { Config } from "@/lib/platform/config";
import { secretOf } from "@/lib/platform/data-folder";
import { connect } from "@/lib/platform/database/connect";
import {
  applyMigrations,
  changeSchema,
  pendingMigrations,
  shippedMigrations,
} from "@/lib/platform/database/migrate";
import { noteRelease } from "@/lib/platform/database/release";
import { checkRights } from "@/lib/platform/database/schema";
import { createSecrets } from "@/lib/platform/secrets";
import { connectionsNeedingKeys, recordSecret, resealKeys } from "../secret/stored-secret";
import { END, header } from "./format";
import { storedTables, undoMigrations } from "./tables";

const RESTORED =
  "It was under way when the backup was taken. Resuming sends again whatever was sent after that.";

/** Selected traces have no page on which to resume, so their gradings fail, and can be asked for again. */
const STOP_WORK = [
  `UPDATE "Experiment" SET "pausedReason" = $1
   WHERE mode = 'batch' AND "finishedAt" IS NULL AND "cancelledAt" IS NULL AND "pausedReason" IS NULL`,
  `UPDATE "Monitor" SET "pausedReason" = $1 WHERE "watchingSince" IS NOT NULL AND "pausedReason" IS NULL`,
  `UPDATE "Score" SET status = 'errored', comment = $1 WHERE status = 'pending' AND "seriesId" IN (
     SELECT "seriesId" FROM "MonitorSeries" s JOIN "Monitor" m ON m.id = s."monitorId" WHERE m.filter IS NULL)`,
];

async function* linesIn(file: string): AsyncGenerator<string, undefined> {
  try {
    for await (const [line] of linesOfBytes(pipeline(createReadStream(file), createGunzip(), () => {})))
      yield line;
  } catch (error) {
    throw invalid(`${file} is not a whole backup (${messageOf(error)}). Nothing was restored.`);
  }
}

/** Rows are restored in no particular order, so foreign keys are checked only once all are there. */
async function withoutForeignKeys(client: PoolClient, tables: string[], work: () => Promise<void>) {
  const { rows: keys } = await client.query<{ table: string; name: string; rule: string }>(
    `SELECT conrelid::regclass::text AS table, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS rule
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])`,
    [tables.map(escapeIdentifier)],
  );
  for (const { table, name } of keys) await client.query(`ALTER TABLE ${table} DROP CONSTRAINT ${name}`);
  await work();
  for (const { table, name, rule } of keys)
    await client.query(`ALTER TABLE ${table} ADD CONSTRAINT ${name} ${rule}`);
}

interface Restored {
  takenAt: string;
  place: string;
  /** The connections whose keys this installation's secret cannot decrypt. */
  needKeys: string[];
}

/** Fills an installation that has no admin yet, all or nothing. */
export async function restoreBackup(config: Config, file: string): Promise<Restored> {
  if (!existsSync(file)) throw invalid(`There is no file ${file}.`);
  const lines = linesIn(file);
  const { data: backup } = header.safeParse(tryParseJson((await lines.next()).value ?? ""));
  if (!backup) throw invalid(`${file} is not a backup that this release can read.`);
  const later = pendingMigrations(backup.migrations, file);

  const connection = await connect(config);
  const { embedded, place, close } = connection;

  async function load(client: PoolClient, tables: string[]) {
    let isWhole = false;
    for await (const line of lines) {
      isWhole = line === END;
      if (isWhole) continue;
      const name = line.slice(0, line.indexOf(" "));
      const table = escapeIdentifier(name);
      const rows = line.slice(name.length);
      if (!tables.includes(name)) throw new Error("it has a line of no known table");
      await client.query(
        `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1::text::json)`,
        [rows],
      );
    }
    if (!isWhole) throw new Error("it ends early");
  }

  try {
    await checkRights(connection);
    const secrets = createSecrets(secretOf(config));
    const needKeys = await changeSchema(connection, async (client, due) => {
      const shipped = shippedMigrations();
      if (due.length < shipped.length) {
        if ((await client.query('SELECT FROM "User" LIMIT 1')).rowCount)
          throw invalid(
            "This installation is in use, and was left as it is. Restore into a new data folder or an empty database.",
          );
        await undoMigrations(client);
      }

      // The rows go into the tables as they were at the backup, and are migrated from there.
      await applyMigrations(client, shipped.slice(0, shipped.length - later.length));
      const tables = await storedTables(client);
      await withoutForeignKeys(client, tables, () => load(client, tables));
      await applyMigrations(client, later);
      for (const statement of STOP_WORK) await client.query(statement, [RESTORED]);

      if (backup.secret) await resealKeys(client, createSecrets(backup.secret), secrets);
      await recordSecret(client, secrets);
      return connectionsNeedingKeys(client, secrets);
    });
    if (embedded) noteRelease(embedded.folder);
    return { takenAt: backup.createdAt, place, needKeys };
  } catch (error) {
    throw error instanceof AppError ? error : unavailable(`${file} was not restored (${messageOf(error)}).`);
  } finally {
    await close();
  }
}

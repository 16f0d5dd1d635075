import { randomUUID } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import pg from "pg";
import { inject } from "vitest";
import { scratchFolder } from "./process";

const SERVER_URL = process.env.TEST_DATABASE_URL;

export const onPostgres = Boolean(SERVER_URL);

async function administer(sql) {
  const client = new pg.Client(SERVER_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** An empty installation: embedded or, with TEST_DATABASE_URL, a new database on that server. */
export async function freshStorage() {
  const dataDir = scratchFolder();
  const name = `assay_${randomUUID().replaceAll("-", "")}`;
  const databaseUrl = SERVER_URL && Object.assign(new URL(SERVER_URL), { pathname: name }).href;

  if (onPostgres) await administer(`CREATE DATABASE ${name}`);
  else cpSync(inject("templateFolder"), dataDir, { recursive: true });

  return {
    config: { dataDir, databaseUrl },
    env: { DATABASE_URL: databaseUrl ?? "" },
    async remove() {
      if (onPostgres) await administer(`DROP DATABASE ${name} WITH (FORCE)`);
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

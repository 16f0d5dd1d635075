import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import { log } from "../log";
import { copyIfWanted } from "./live-copy";

// The embedded PostgreSQL has no processes in the background, so their work is done from here.

/** Once a small table is vacuumed, the planner takes to reading all of it, and goes on doing so after it has grown. */
export const SMALLEST_BYTES = 2 ** 20;

/** Below this many syncs a minute, the database counts as idle. An idle runner's polls make fewer. */
const QUIET_SYNCS = 150;

/** Vacuums one table at a time, so that requests can run in between. */
export async function vacuum(pool: Pool): Promise<void> {
  const { rows } = await pool.query<{ name: string }>(
    `SELECT oid::regclass::text AS name FROM pg_class
     WHERE relkind = 'r' AND relnamespace <> 'pg_catalog'::regnamespace AND pg_table_size(oid) > $1`,
    [SMALLEST_BYTES],
  );
  for (const { name } of rows) await pool.query(`VACUUM ${name}`);
}

/** Returns a function that stops the upkeep. */
export function startUpkeep(pool: Pool, dataDir: string, syncCount: () => number): () => Promise<unknown> {
  const stop = new AbortController();

  async function every(seconds: number, work: () => Promise<unknown>) {
    while (await sleep(seconds * 1000, true, { signal: stop.signal, ref: false }).catch(() => false))
      await work().catch((error: unknown) => log.error({ err: error }, "The database's upkeep failed"));
  }

  let minutes = 0;
  let syncs = syncCount();
  async function eachMinute() {
    // Vacuuming a large table holds the connection for seconds, so it waits for a lull.
    const isQuiet = syncCount() - syncs < QUIET_SYNCS;
    if (++minutes >= (isQuiet ? 10 : 24 * 60)) {
      minutes = 0;
      await vacuum(pool);
    }
    // This bounds the log, and so the time that a start after a crash takes.
    await pool.query("CHECKPOINT");
    syncs = syncCount();
  }

  const tasks = [every(0.5, () => copyIfWanted(pool, dataDir)), every(60, eachMinute)];
  return () => (stop.abort(), Promise.all(tasks));
}

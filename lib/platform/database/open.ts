import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { AppError, messageOf } from "@/lib/core/errors";
import type { Config } from "../config";
import { log } from "../log";
import type { Database } from "./client";
import { startEmbedded, type EmbeddedServer } from "./embedded";
import { PrismaClient } from "./generated/client";
import { migrate } from "./migrate";

export interface OpenDatabase {
  db: Database;
  pool: pg.Pool;
  embedded: EmbeddedServer | null;
  close(): Promise<void>;
}

function remoteConfig(connectionString: string | undefined): pg.PoolConfig {
  return {
    connectionString,
    max: 20,
    connectionTimeoutMillis: 10_000,
    // Prisma writes times with no zone, and means UTC.
    onConnect: (client) => client.query("SET TIME ZONE 'UTC'"),
  };
}

/** Connects and migrates. */
export async function openDatabase({ dataDir, databaseUrl }: Config): Promise<OpenDatabase> {
  const embedded = databaseUrl ? null : await startEmbedded(dataDir);
  const pool = new pg.Pool(embedded?.poolConfig ?? remoteConfig(databaseUrl));
  pool.on("error", (error) => log.warn({ reason: error.message }, "An idle database connection was lost"));
  // A connection that breaks while in use fails its query. Without a listener it would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));

  const disconnect = async () => {
    await pool.end();
    await embedded?.stop();
  };

  try {
    await migrate(pool);
  } catch (error) {
    await disconnect();
    if (error instanceof AppError || embedded) throw error;
    const reason = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new AppError(
      "unavailable",
      `The database in DATABASE_URL cannot be used (${reason}); check it, or unset the variable.`,
    );
  }

  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    // Embedded, a transaction may have to wait for every other one.
    transactionOptions: { maxWait: 120_000, timeout: 120_000 },
  });
  return { db, pool, embedded, close: () => db.$disconnect().then(disconnect) };
}

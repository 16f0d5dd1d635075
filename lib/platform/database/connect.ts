import { setFlagsFromString } from "node:v8";
import type { Config } from "../config";
import { startEmbedded } from "./embedded";
import { openPool, type Connection } from "./pool";
import { DEFAULT_SCHEMA } from "./schema";
import { connectToServer } from "./server";

async function connectEmbedded(dataDir: string): Promise<Connection> {
  const embedded = await startEmbedded(dataDir);
  const pool = openPool(embedded.poolConfig);
  return {
    pool,
    embedded,
    schema: DEFAULT_SCHEMA,
    isPooled: false,
    place: dataDir,
    close: () => pool.end().then(embedded.stop),
  };
}

/** Connects without migrating. It refuses a database that belongs to another program. */
export function connect({ dataDir, databaseUrl, databaseConnections }: Config): Promise<Connection> {
  // By default V8 spends seconds optimizing parts of PGlite and Prisma that run only at the start.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  // On a large machine it would also let garbage build up to four times the size of what is in use.
  setFlagsFromString("--heap-growing-percent=50");
  return databaseUrl ? connectToServer(databaseUrl, databaseConnections) : connectEmbedded(dataDir);
}

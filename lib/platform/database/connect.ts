import { setFlagsFromString } from "node:v8";
import pg from "pg";
import { AppError, unavailable } from "@/lib/core/errors";
import { describeNetworkError } from "@/lib/core/web/network-error";
import type { Config } from "../config";
import { log } from "../log";
import { startEmbedded, type EmbeddedServer } from "./embedded";
import { checkSchema, DEFAULT_SCHEMA, withSearchPath } from "./schema";

export interface Connection {
  pool: pg.Pool;
  embedded: EmbeddedServer | null;
  /** The schema that holds Assay's tables. It may not exist yet. */
  schema: string;
  /** Where the data is, for messages. It includes no password. */
  place: string;
  close(): Promise<void>;
}

export function connectionError(error: unknown): AppError {
  return unavailable(
    `The database in DATABASE_URL cannot be used (${describeNetworkError(error)}); check it, or unset the variable.`,
  );
}

function openPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool(config);
  pool.on("error", (error) => log.warn({ reason: error.message }, "An idle database connection was lost"));
  // A connection that breaks while in use fails its query. Without a listener it would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

async function connectEmbedded(dataDir: string): Promise<Connection> {
  const embedded = await startEmbedded(dataDir);
  const pool = openPool(embedded.poolConfig);
  return {
    pool,
    embedded,
    schema: DEFAULT_SCHEMA,
    place: dataDir,
    close: () => pool.end().then(embedded.stop),
  };
}

async function connectToServer(url: string): Promise<Connection> {
  const { connectionString, namedSchema } = withSearchPath(url);
  const pool = openPool({
    connectionString,
    application_name: namedSchema ? `assay ${namedSchema}` : "assay",
    max: 20,
    connectionTimeoutMillis: 10_000,
    // Prisma writes times with no zone, and means UTC. JIT compilation takes longer than any of our queries runs.
    onConnect: (client) => client.query("SET TIME ZONE 'UTC'; SET jit = off"),
  });

  let client: pg.PoolClient | undefined;
  try {
    client = await pool.connect();
    const { rows } = await client.query<{ schema: string | null }>("SELECT current_schema() AS schema");
    const schema = namedSchema ?? rows[0]?.schema ?? DEFAULT_SCHEMA;
    const place = `the PostgreSQL database ${client.database} (schema ${schema}) at ${client.host}:${client.port}`;
    await checkSchema(client, schema, place);
    return { pool, embedded: null, schema, place, close: () => pool.end() };
  } catch (error) {
    void pool.end();
    throw error instanceof AppError ? error : connectionError(error);
  } finally {
    client?.release();
  }
}

/** Connects without migrating. It refuses a database that belongs to another program. */
export function connect({ dataDir, databaseUrl }: Config): Promise<Connection> {
  // By default V8 spends seconds optimizing parts of PGlite and Prisma that run only at the start.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  return databaseUrl ? connectToServer(databaseUrl) : connectEmbedded(dataDir);
}

// Connects to a PostgreSQL server, or to a pooler in front of one.
import pg from "pg";
import { unavailable } from "@/lib/core/errors";
import { log } from "../log";
import { openPool, type Connection } from "./pool";
import { chooseSchema, currentSchema, DEFAULT_SCHEMA, searchesFirst } from "./schema";
import { connectionError, isCertificateError, lacksTls, refusesOptions, refusesTls } from "./server-errors";
import { readServerUrl, type Security, type ServerUrl } from "./server-url";

/** A server, a worker and a backup then fit in the 17 connections of a small hosted plan. */
const DEFAULT_CONNECTIONS = 8;

/** How long a query may wait for one of the pool's connections. */
const QUEUE_MS = 120_000;

/** Has a time limit of its own for connecting, since the pool's also covers the wait for a free connection. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: 10_000 });
  }
}

const SHORTFALLS: Record<Security, string | undefined> = {
  verified: undefined,
  authority: "The database's certificate is for another host. Set sslmode=verify-ca to accept that.",
  encrypted:
    "The database's certificate cannot be verified. Add sslrootcert=FILE to DATABASE_URL, naming your host's CA certificate.",
  plain: "The connection to the database is not encrypted. Set sslmode=require to refuse that.",
};

/** Connects in the safest way that both the server and the `sslmode` accept. */
async function negotiate(url: ServerUrl): Promise<{ client: pg.Client; security: Security }> {
  const connectionString = url.connectionString();
  const clientWith = (security: Security) =>
    new Client({ connectionString, ...url.tlsFor(security), application_name: "assay start" });
  // libpq uses no TLS on a Unix socket.
  const accepted: Security[] = clientWith("plain").host.startsWith("/") ? ["plain"] : url.accepted;

  let failure: unknown;
  for (const security of accepted) {
    const mayHelp = !failure || isCertificateError(failure) || (security === "plain" && refusesTls(failure));
    if (!mayHelp) continue;

    const client = clientWith(security).on("error", () => {});
    try {
      await client.connect();
    } catch (error) {
      void client.end();
      // A server that wants TLS refuses the last try for that alone, which would hide the real reason.
      if (security !== "plain" || !failure || lacksTls(failure)) failure = error;
      continue;
    }
    if (url.sslMode && security !== accepted[0]) log.warn(SHORTFALLS[security]);
    return { client, security };
  }
  throw failure;
}

/** A pooler makes up the process id that it tells its client. */
async function isBehindPooler(client: pg.Client & { processID?: number }): Promise<boolean> {
  const { rows } = await client.query<{ id: number }>("SELECT pg_backend_pid() AS id");
  return rows[0]?.id !== client.processID;
}

/** Learns what the pool's connections must be like, through one connection of its own. */
async function inspect(url: ServerUrl) {
  const { client, security } = await negotiate(url);
  try {
    const { database = "", user = "", host, port } = client;
    const placeOf = (schema: string) =>
      `the PostgreSQL database ${database} (schema ${schema}) at ${host}:${port}`;
    const { schema, alias } = await chooseSchema(client, url.namedSchema, placeOf);
    const isNamed = schema === url.namedSchema && schema !== DEFAULT_SCHEMA;
    const isOnPath = schema === (await currentSchema(client)) || (await searchesFirst(client, schema));
    return {
      found: { schema, alias, place: placeOf(schema), isPooled: await isBehindPooler(client) },
      needsSearchPath: !isOnPath,
      applicationName: isNamed ? `assay ${schema}` : "assay",
      security,
      database,
      user,
    };
  } finally {
    await client.end();
  }
}

/** A pooler refuses the option that sets the search path, or drops it. Raw SQL would then use another schema. */
async function checkSearchPath(pool: pg.Pool, schema: string, user: string, database: string) {
  const isSet = await searchesFirst(pool, schema).catch((error: unknown) =>
    refusesOptions(error) ? false : Promise.reject(error),
  );
  if (isSet) return;

  const [role, name, path] = [user, database, schema].map(pg.escapeIdentifier);
  throw unavailable(
    `The pooler in DATABASE_URL does not pass on the schema ${schema}; run \`ALTER ROLE ${role} IN DATABASE ${name} SET search_path = ${path}\` and restart the pooler, or connect to PostgreSQL itself.`,
  );
}

export async function connectToServer(text: string, max = DEFAULT_CONNECTIONS): Promise<Connection> {
  let pool: pg.Pool | undefined;
  try {
    const url = readServerUrl(text);
    const { found, needsSearchPath, applicationName, security, user, database } = await inspect(url);
    const option = `-c search_path=${pg.escapeIdentifier(found.schema).replaceAll(" ", "\\ ")}`;

    const opened = (pool = openPool({
      Client,
      connectionString: url.connectionString(needsSearchPath ? option : undefined),
      ...url.tlsFor(security),
      application_name: applicationName,
      max,
      connectionTimeoutMillis: QUEUE_MS,
      // Prisma writes times with no zone, and means UTC. PgBouncer keeps a client's zone from one transaction to the
      // next. JIT compilation takes longer than any of our queries runs.
      onConnect: (client) => client.query("SET TIME ZONE 'UTC'; SET jit = off"),
    }));
    if (needsSearchPath) await checkSearchPath(opened, found.schema, user, database);
    return { ...found, pool: opened, embedded: null, close: () => opened.end() };
  } catch (error) {
    void pool?.end();
    throw connectionError(error);
  }
}

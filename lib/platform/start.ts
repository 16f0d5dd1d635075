import type { Config } from "./config";
import { secretOf } from "./data-folder";
import { openDatabase, type OpenDatabase } from "./database/open";
import { createFileThreads } from "./file-threads";
import { openQueue } from "./queue";
import { setRuntime } from "./runtime";
import { createSecrets } from "./secrets";

/** How long a shutdown waits for calls in flight. */
const DRAIN_MS = 25_000;

type Stop = () => Promise<void>;

/** Opens the database and the queue for this process, and gives the function that closes them. */
export async function startRuntime(config: Config, localUrl?: string): Promise<Stop> {
  const database = await openDatabase(config);
  const stop = await startRuntimeOn(database, config, localUrl);
  return () => stop().then(database.close);
}

/** Starts the runtime on a database that is already open. Stopping it leaves the database open. */
export async function startRuntimeOn(
  database: OpenDatabase,
  config: Config,
  localUrl?: string,
): Promise<Stop> {
  const secrets = createSecrets(secretOf(config));
  const queue = await openQueue(database);
  const fileThreads = createFileThreads();
  setRuntime({
    db: database.db,
    pool: database.pool,
    place: database.place,
    isEmbedded: database.embedded !== null,
    databaseFolder: database.embedded?.folder,
    queue,
    fileThreads,
    secrets,
    oidc: config.oidc,
    localUrl,
    publicUrl: config.publicUrl ?? localUrl,
  });

  return async () => {
    await queue.stop(DRAIN_MS);
    await fileThreads.destroy();
    setRuntime(undefined);
  };
}

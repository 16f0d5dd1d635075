import { invalid } from "@/lib/core/errors";
import { readConfig } from "@/lib/platform/config";
import { runtime } from "@/lib/platform/runtime";
import { print } from "@/lib/platform/terminal";
import { startWithSecret } from "@/lib/services/secret/start-with-secret";
import { startWorker } from "@/lib/worker/start-worker";
import { shutdownSignal } from "./shutdown";

export async function worker(options: { data?: string }): Promise<void> {
  const config = readConfig(options);
  if (!config.databaseUrl)
    throw invalid("A separate worker needs DATABASE_URL, since the embedded database serves one process.");

  const stopRuntime = await startWithSecret(config);
  const shutdown = shutdownSignal();
  await startWorker(shutdown.signal);
  await print(`The worker is running. Its data is in ${runtime().place}`);

  await shutdown.requested;
  await stopRuntime();
}

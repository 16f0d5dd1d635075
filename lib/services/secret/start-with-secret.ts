import { unavailable } from "@/lib/core/errors";
import type { Config } from "@/lib/platform/config";
import { secretSource } from "@/lib/platform/data-folder";
import { withMigrationLock } from "@/lib/platform/database/migrate";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { isOwnSecret, recordSecret } from "./stored-secret";

/** Refuses to start with a secret that cannot read the stored keys. The first process to start sets the secret. */
async function checkSecret(config: Config): Promise<void> {
  const { pool, secrets } = runtime();
  // Of two first starts with different secrets, one must be refused.
  await withMigrationLock(pool, async (client) => {
    if (await isOwnSecret(client, secrets)) return recordSecret(client, secrets);
    throw unavailable(
      `This installation has another secret than the one in ${secretSource(config)}. Set ASSAY_SECRET to the installation's. To change it on purpose, run \`assay change-secret\` with --old-secret-stdin, or with --lost.`,
    );
  });
}

/** `startRuntime` for a server or a worker, which use the stored keys. */
export async function startWithSecret(config: Config, localUrl?: string): Promise<() => Promise<void>> {
  const stop = await startRuntime(config, localUrl);
  try {
    await checkSecret(config);
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}

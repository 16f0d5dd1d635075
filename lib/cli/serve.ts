import { readConfig } from "@/lib/platform/config";
import { runtime } from "@/lib/platform/runtime";
import { print } from "@/lib/platform/terminal";
import { startServer } from "@/lib/server/start-server";
import { issueSetupLink } from "@/lib/services/people/setup-link";
import { startWorker } from "@/lib/worker/start-worker";
import { shutdownSignal } from "./shutdown";

export async function serve(options: { port: number; host: string; data?: string }): Promise<void> {
  const { publicUrl, stop } = await startServer(readConfig(options), options.host, options.port);
  const shutdown = shutdownSignal();
  await startWorker(shutdown.signal);

  const token = await issueSetupLink();
  await print(`\nAssay is running at ${publicUrl}`);
  await print(`Its data is in ${runtime().place}`);
  if (token)
    await print(`\nOpen this one-time link to create the admin:\n${publicUrl}/setup?token=${token}\n`);

  await shutdown.requested;
  await stop();
}

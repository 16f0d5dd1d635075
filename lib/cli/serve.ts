import type { RequestListener } from "node:http";
import { packageFile, readConfig } from "@/lib/platform/config";
import { trackRequest } from "@/lib/platform/foreground";
import { runtime } from "@/lib/platform/runtime";
import { print } from "@/lib/platform/terminal";
import { guardRequest } from "@/lib/server/guard-request";
import { listen } from "@/lib/server/listen";
import { shutdownSignal } from "@/lib/server/shutdown";
import { issueSetupLink } from "@/lib/services/people/setup-link";
import { repointSample } from "@/lib/services/sample/sample-address";
import { startWithSecret } from "@/lib/services/secret/start-with-secret";
import { startWorker } from "@/lib/worker/start-worker";

async function startConsole(localUrl: string, publicUrl: string): Promise<RequestListener> {
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: publicUrl,
  });

  const { hostname, port } = new URL(localUrl);
  const { default: next } = await import("next");
  const app = next({ dev: false, dir: packageFile(), hostname, port: Number(port || 80) });
  await app.prepare();

  const handle = app.getRequestHandler();
  return (request, response) => void handle(request, response);
}

export async function serve(options: { port: number; host: string; data?: string }): Promise<void> {
  const config = readConfig(options);
  // The port comes first: it is the quickest thing to be refused, and nothing has been touched yet.
  const { server, url, handleWith } = await listen(options.host, options.port);
  const publicUrl = config.publicUrl ?? url;

  const [stopRuntime, handler] = await Promise.all([
    startWithSecret(config, url),
    startConsole(url, publicUrl),
  ]);
  const shutdown = shutdownSignal();
  await repointSample();
  handleWith((request, response) => {
    guardRequest(config, request, response);
    // The sample's bot and the proxy answer programs, and are called all the time.
    if (!config.databaseUrl && !/^\/(api\/sample|proxy)\//.test(request.url ?? "")) trackRequest(response);
    handler(request, response);
  });
  await startWorker(shutdown.signal);

  const token = await issueSetupLink();
  await print(`\nAssay is running at ${publicUrl}`);
  await print(`Its data is in ${runtime().place}`);
  if (token)
    await print(`\nOpen this one-time link to create the admin:\n${publicUrl}/setup?token=${token}\n`);

  await shutdown.requested;
  // The console answers until the worker is done, since the sample's agents are served by it.
  await stopRuntime();
  server.close();
}

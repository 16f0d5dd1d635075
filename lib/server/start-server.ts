import type { RequestListener } from "node:http";
import { packageFile, type Config } from "@/lib/platform/config";
import { trackRequest } from "@/lib/platform/foreground";
import { repointSample } from "@/lib/services/sample/sample-address";
import { startWithSecret } from "@/lib/services/secret/start-with-secret";
import { compressing } from "./compress";
import { guardRequest } from "./guard-request";
import { ingestRoutes } from "./ingest/ingest-routes";
import { listen } from "./listen";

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
  return compressing((request, response) => void handle(request, response));
}

/** Opens the database, and answers requests until `stop`. */
export async function startServer(config: Config, host: string, port: number) {
  // Listen first: a busy port is the quickest failure, and nothing has been changed yet.
  const { server, url, handleWith } = await listen(host, port);
  const publicUrl = config.publicUrl ?? url;

  const [stopRuntime, handler] = await Promise.all([
    startWithSecret(config, url),
    startConsole(url, publicUrl),
  ]);
  await repointSample();
  const ingest = ingestRoutes();
  handleWith((request, response) => {
    guardRequest(config, request, response);
    if (ingest.handle(request, response)) return;
    // Programs call the sample's bot and the proxy all the time, so runs do not yield to those requests.
    if (!/^\/(api\/sample|proxy)\//.test(request.url ?? "")) trackRequest(response);
    handler(request, response);
  });

  async function stop() {
    ingest.stop();
    // The console answers until the worker is done, since the sample's agents are served by it.
    await stopRuntime();
    server.close();
  }
  return { publicUrl, stop };
}

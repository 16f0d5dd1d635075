import { beforeAll } from "vitest";
import { startRuntime } from "@/lib/platform/start";
import { startWorker } from "@/lib/worker/start-worker";
import { freshStorage } from "./storage";

// Each file of service tests has a database and a worker of its own, and each test has its own team.
beforeAll(async () => {
  const storage = await freshStorage();
  const stopRuntime = await startRuntime(storage.config);
  const shutdown = new AbortController();
  await startWorker(shutdown.signal);

  return async () => {
    shutdown.abort();
    await stopRuntime();
    await storage.remove();
  };
});

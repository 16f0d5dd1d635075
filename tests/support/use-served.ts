import { afterAll, beforeAll } from "vitest";
import { startServed } from "./served";
import { freshStorage } from "./storage";

/** One real server for a file's tests. What this gives is filled in before they start; `env` reaches the server. */
export function useServed() {
  const served = {};
  let storage;

  beforeAll(async () => {
    storage = await freshStorage();
    const started = await startServed({ dataDir: storage.config.dataDir, env: storage.env });
    Object.assign(served, started, { env: { ASSAY_URL: started.url, ASSAY_TOKEN: started.token } });
  });
  afterAll(() => served.stop().then(storage.remove));
  return served;
}

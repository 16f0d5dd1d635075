import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { isHealthy } from "./check-health";

/** How many times, a second apart, the work may fail while the database is up. While it is down, there is no limit. */
const MOST_FAILURES = 120;

/** Retries work that stores a paid result, for as long as it could still succeed. */
export async function retryStore<T>(work: () => Promise<T>, pauseMs = 1000): Promise<T> {
  let failures = 0;
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      // This throws once the process has closed its database.
      runtime();
      if ((await isHealthy()) && ++failures === MOST_FAILURES) throw error;
      if (tries === 1) log.error({ err: error }, "Results could not be stored; trying again");
      await sleep(pauseMs);
    }
  }
}

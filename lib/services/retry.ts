import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { isHealthy } from "./check-health";

/** How often a database that answers may fail the work, a second apart. One that is away is waited for. */
const MOST_FAILURES = 120;

/** For work that stores what was paid for, and so is tried again for as long as there is hope. */
export async function retry<T>(work: () => Promise<T>, pauseMs = 1000): Promise<T> {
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

import { setTimeout as sleep } from "node:timers/promises";
import type { Limiter } from "@/lib/engine/calls/endpoint";
import { shared } from "@/lib/engine/shared";
import type { Connection, Database } from "@/lib/platform/database/client";
import { pacerOf } from "./pace";
import { slotsOf, warnOfLimit } from "./slots";

/** How long a call waits before it asks again, if the database gave no answer. */
const RETRY_MS = 100;

/** For each connection, the last of this process's waiting calls. They ask for a slot one at a time. */
const lines = shared("lines", () => new Map<string, Promise<unknown>>());

export function limiterOf(db: Database, connection: Connection): Limiter | undefined {
  const { id, maxConcurrency, requestsPerMinute } = connection;
  if (maxConcurrency === null && requestsPerMinute === null) return undefined;
  const slots = maxConcurrency === null ? undefined : slotsOf(db, connection);
  const nextMoment = requestsPerMinute === null ? undefined : pacerOf(id);

  async function take(stop: AbortSignal): Promise<(() => void) | null> {
    if (stop.aborted) return null;
    const release = slots ? await slots.take(stop) : () => {};
    while (release && !stop.aborted) {
      const waitMs = nextMoment ? await nextMoment().catch(warnOfLimit) : 0;
      if (waitMs === null || waitMs >= 1)
        await sleep(Math.ceil(waitMs ?? RETRY_MS), null, { signal: stop }).catch(() => {});
      if (waitMs !== null && !stop.aborted) return release;
    }
    release?.();
    return null;
  }

  return {
    maxConcurrency,
    requestsPerMinute,
    acquire({ stop, isUrgent }) {
      if (isUrgent) return take(stop);

      const ahead = lines.get(id);
      const mine = untilAborted(ahead, stop).then(() => take(stop));
      lines.set(
        id,
        mine.then(() => ahead),
      );
      return mine;
    },
  };
}

function untilAborted(promise: Promise<unknown> | undefined, signal: AbortSignal): Promise<unknown> {
  if (!promise || signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve, { once: true });
    void promise.then(resolve).finally(() => signal.removeEventListener("abort", resolve));
  });
}

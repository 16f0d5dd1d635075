import { once, setMaxListeners } from "node:events";
import { note } from "@/lib/platform/terminal";

export const INTERRUPTED = 130;

/** npm passes on the Ctrl+C that the terminal has already sent to both, so one press can arrive twice. */
const ECHO_MS = 1000;

/** Fires at the first Ctrl+C or SIGTERM. A second one ends the process at once. */
export function shutdownSignal(doing = "Stopping once the calls in flight are stored."): {
  signal: AbortSignal;
  requested: Promise<unknown>;
} {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  let requestedAt = Infinity;

  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      if (Date.now() - requestedAt > ECHO_MS) process.exit(INTERRUPTED);
      if (controller.signal.aborted) return;

      requestedAt = Date.now();
      note(`${doing} Press Ctrl+C again to stop now.`);
      controller.abort();
    });
  }
  return { signal: controller.signal, requested: once(controller.signal, "abort") };
}

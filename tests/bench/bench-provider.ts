// A provider in a process of its own, so that it takes no time from the event loop that is being measured.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startProvider } from "../support/provider";

export async function forkProvider(latencyMs) {
  const child = fork(import.meta.filename, [String(latencyMs)]);
  const [url] = await once(child, "message");
  return { url, close: () => child.kill() };
}

if (process.argv[1] === import.meta.filename) {
  const latencyMs = Number(process.argv[2]);
  const provider = await startProvider(async ({ prompt }) => {
    provider.requests.length = 0;
    if (latencyMs) await sleep(latencyMs);
    return JSON.stringify({ answer: prompt });
  });
  process.on("disconnect", () => process.exit());
  process.send(provider.url);
}

import path from "node:path";
import { expect, test } from "vitest";
import { readSuite } from "@/lib/suite/config/read-suite";
import { runSuite } from "@/lib/suite/run-suite";
import { givenSuite } from "../support/suite";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const listeners = () => SIGNALS.map((name) => process.listenerCount(name));

test("a program can stop a suite and go on with it, and keeps its signals and its exit code", async () => {
  const { cwd, provider, result } = await givenSuite({ count: 6 });
  const suite = await readSuite(path.join(cwd, "assay.yaml"));
  const output = path.join(cwd, "out");
  const before = listeners();

  const stop = new AbortController();
  const watch = () => ({ onAttempt: () => stop.abort() });
  expect(await runSuite(suite, { output, concurrency: 1 }, { signal: stop.signal, watch })).toMatchObject({
    status: "stopped",
  });

  // Neither a stopped run nor a refused one keeps the folder's lock.
  const { signal } = new AbortController();
  await expect(runSuite(suite, { output }, { signal })).rejects.toThrow("has results already");
  await expect(runSuite(suite, { output, resume: true, runs: 2 }, { signal })).rejects.toThrow("has changed");
  expect(await runSuite(suite, { output, resume: true }, { signal })).toMatchObject({
    status: "finished",
    gated: { outcome: "holds" },
  });

  expect(provider.requests).toHaveLength(6);
  expect(result().experiments[0].attempts.succeeded).toBe(6);
  expect(listeners()).toEqual(before);
  expect(process.exitCode).toBeUndefined();
});

import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { endpointFinder } from "@/lib/services/endpoints/endpoints";
import { API_KEY, givenAdmin, givenProvider } from "../support/given";
import { assay } from "../support/process";
import { onPostgres } from "../support/storage";
import { givenInstallation } from "../support/stored";

const [FIRST, SECOND] = ["the first long secret", "the second long secret"];

const KEYS = { apiKey: API_KEY, headers: { "x-key": "a header's key" } };

/** An installation, and the ways to open it under a given secret. */
async function givenEmpty() {
  const { config, env, dataDir } = await givenInstallation();
  function start(secret, args, stdin) {
    const process = assay([...args, "--data", dataDir], { env: { ...env, ASSAY_SECRET: secret }, stdin });
    onTestFinished(() => process.stop("SIGKILL"));
    return process;
  }
  async function inStorage(secret, work) {
    const stop = await startRuntime({ ...config, secret });
    return work().finally(stop);
  }

  return {
    file: path.join(dataDir, "assay.backup"),
    start,
    inStorage,
    run: (...given) => start(...given).exited,
    /** "runs", or else what it said as it ended. */
    async tryToStart(secret, command = ["serve", "--port", "0"]) {
      const process = start(secret, command);
      const said = await process.printed(/(running)/).then(
        () => "runs",
        () => process.output.stderr,
      );
      await process.stop();
      return said;
    },
    keys: (secret) =>
      inStorage(secret, async () => {
        const { id, teamId } = await runtime().db.connection.findFirst({ where: { name: "Paid" } });
        return endpointFinder(runtime().db, teamId)(id);
      }),
  };
}

async function givenKeys() {
  const installation = await givenEmpty();
  await installation.inStorage(FIRST, async () => {
    const admin = await givenAdmin();
    await givenProvider(admin, undefined, {
      name: "Paid",
      headers: [{ name: "x-key", value: "a header's key" }],
    });
    await givenProvider(admin, undefined, { name: "Keyless", apiKey: "" });
  });
  return installation;
}

const REFUSAL = /another secret .*assay change-secret/;

test("a server with another secret than the first one's is refused, even before there is a key", async () => {
  const { tryToStart } = await givenEmpty();
  expect(await tryToStart(FIRST)).toBe("runs");
  expect(await tryToStart(SECOND)).toMatch(REFUSAL);
  expect(await tryToStart(""), "nor does the data folder's secret do").toMatch(REFUSAL);
  expect(await tryToStart(FIRST)).toBe("runs");
});

test("where no secret is on record, the stored keys decide, and the old secret carries them over", async () => {
  const { tryToStart, run, keys } = await givenKeys();
  expect(await tryToStart(SECOND)).toMatch(REFUSAL);

  const change = ["change-secret", "--old-secret-stdin"];
  expect((await run(SECOND, ["change-secret"])).code).toBe(2);
  expect((await run(SECOND, change, "a mistyped old secret")).code).toBe(2);
  expect(await run(SECOND, change, `${FIRST}\n`)).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("Paid"),
  });
  expect(await keys(SECOND)).toMatchObject(KEYS);
  expect(await tryToStart(FIRST)).toMatch(REFUSAL);
});

test("with the old secret lost, the change names the connections that need keys", async () => {
  const { tryToStart, run } = await givenKeys();
  const { stdout } = await run(SECOND, ["change-secret", "--lost"]);
  expect(stdout.match(/Paid|Keyless/g)).toEqual(["Paid"]);
  expect(await tryToStart(SECOND)).toBe("runs");
});

test.runIf(onPostgres)("while a worker runs, no other secret gets in, not even on purpose", async () => {
  const { start, tryToStart, run } = await givenEmpty();
  const worker = start(FIRST, ["worker"]);
  await worker.printed(/(running)/);

  expect(await tryToStart(SECOND, ["worker"])).toMatch(REFUSAL);
  expect((await run(SECOND, ["change-secret", "--lost"])).stderr).toContain("Stop every server and worker");
  await worker.stop();
  expect((await run(SECOND, ["change-secret", "--lost"])).code).toBe(0);
});

test("a backup holds no usable key, is whole under the same secret, and otherwise names what needs keys", async () => {
  const { run, file } = await givenKeys();
  expect((await run(FIRST, ["backup", file])).code).toBe(0);
  const text = gunzipSync(readFileSync(file)).toString();
  expect([FIRST, API_KEY, "a header's key"].filter((secret) => text.includes(secret))).toEqual([]);

  const same = await givenEmpty();
  expect((await same.run(FIRST, ["restore", file])).stdout).not.toContain("Paid");
  expect(await same.keys(FIRST)).toMatchObject(KEYS);

  const other = await givenEmpty();
  expect((await other.run(SECOND, ["restore", file])).stdout.match(/Paid|Keyless/g)).toEqual(["Paid"]);
  await expect(other.keys(SECOND)).rejects.toThrow("enter the secret again");
  expect(await other.tryToStart(SECOND)).toBe("runs");

  expect((await other.run(SECOND, ["change-secret", "--old-secret-stdin"], FIRST)).code).toBe(0);
  expect(await other.keys(SECOND)).toMatchObject(KEYS);
});

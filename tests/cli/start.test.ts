import { rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "@/lib/platform/database/open";
import { ADMIN, assay, scratchFolder, setup } from "../support/process";
import { startProvider } from "../support/provider";
import { signedIn } from "../support/session";
import { onPostgres } from "../support/storage";
import { givenInstallation } from "../support/stored";

const oneSentence = (pattern) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`^[^\\n]*${pattern}[^\\n]*\\.\\n$`)),
});

test("setup makes the admin once, their password can be reset, and then serve is healthy, prints no link and stops cleanly", async () => {
  const storage = await givenInstallation();
  const { code, stdout } = await setup(storage.dataDir, storage.env);
  expect([code, JSON.parse(stdout)]).toEqual([
    0,
    { orgSlug: "assay", teamId: expect.any(String), token: expect.stringMatching(/^mcm_[\w-]{43}$/) },
  ]);
  expect(await setup(storage.dataDir, storage.env)).toMatchObject(oneSentence("already has an admin"));
  expect(statSync(path.join(storage.dataDir, "secret")).mode & 0o777).toBe(0o600);

  const reset = ["reset-password", "--email", ADMIN.email, "--password-stdin", "--data", storage.dataDir];
  const password = "a password from the command line";
  expect((await assay(reset, { env: storage.env, stdin: `${password}\n` }).exited).code).toBe(0);

  const server = await storage.start();
  const request = await signedIn(server.url, JSON.parse(stdout).teamId, password);
  expect(await request("listDatasetChoices", {})).toEqual({ ok: true, data: [] });
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
  const { headers } = await fetch(`${server.url}/login`);
  expect(headers.get("content-security-policy")).toMatch(
    /script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/,
  );
  expect(headers.get("x-content-type-options")).toBe("nosniff");
  expect(await server.stop()).toMatchObject({ code: 0, stdout: expect.not.stringContaining("token=") });
});

test.skipIf(onPostgres)(
  "a second start on the same folder gets one sentence, and the first goes on",
  async () => {
    const storage = await givenInstallation();
    const server = await storage.start();
    expect(await assay(["serve", "--port", "0", "--data", storage.dataDir]).exited).toMatchObject(
      oneSentence("Another Assay is using"),
    );
    expect(await setup(storage.dataDir)).toMatchObject(oneSentence("Another Assay is using"));
    expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
  },
);

test("a busy port, an unreachable database and an unusable folder each get one sentence", async () => {
  const dataDir = scratchFolder();
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const occupant = await startProvider();
  const { port } = new URL(occupant.url);
  expect(await assay(["serve", "--port", port, "--data", dataDir]).exited).toMatchObject(
    oneSentence(`Port ${port} is in use`),
  );

  await occupant.close();
  const env = { DATABASE_URL: `postgresql://me:hunter2@127.0.0.1:${port}/assay` };
  const unreachable = await assay(["serve", "--port", "0", "--data", dataDir], { env }).exited;
  expect(unreachable).toMatchObject(oneSentence("DATABASE_URL cannot be used .*nothing is listening"));
  expect(unreachable.stderr).not.toContain("hunter2");

  writeFileSync(path.join(dataDir, "file"), "");
  expect(await assay(["serve", "--port", "0", "--data", path.join(dataDir, "file")]).exited).toMatchObject(
    oneSentence("cannot be written"),
  );
});

test.each([
  [["serve", "--port", "eighty"], /from 0 to 65535/],
  [["setup", "--email", ADMIN.email, "--password-stdin"], /password .* at least 10/],
  [["worker"], /needs DATABASE_URL/],
  [["nonsense"], /unknown command/],
])("%j is bad usage", async (args, message) => {
  expect(await assay(args, { stdin: "short" }).exited).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("a value of ASSAY_TRUST_PROXY that is not understood is refused", async () => {
  expect(await assay(["worker"], { env: { ASSAY_TRUST_PROXY: "yes" } }).exited).toMatchObject({
    code: 2,
    stderr: "ASSAY_TRUST_PROXY must be 1 or 0.\n",
  });
});

test("a database from another release is refused", async () => {
  const { config } = await givenInstallation();
  const database = await openDatabase(config);
  await database.pool.query(
    "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '9999_future')",
  );
  await database.close();
  await expect(openDatabase(config)).rejects.toThrow("9999_future");
});

test.skipIf(onPostgres)("every commit of the embedded database is synced to disk", async () => {
  const { db, embedded, close } = await openDatabase((await givenInstallation()).config);
  const before = embedded.syncCount();
  for (const tokenHash of "abcde") await db.setupLink.create({ data: { tokenHash } });
  expect(embedded.syncCount() - before).toBeGreaterThanOrEqual(5);
  await close();
});

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { vacuum } from "@/lib/platform/database/upkeep";
import { runtime } from "@/lib/platform/runtime";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { endpointFinder } from "@/lib/services/endpoints/endpoints";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { getUsage } from "@/lib/services/spend/get-usage";
import { downloaded } from "../support/files";
import { ADMIN, assay } from "../support/process";
import { signedIn } from "../support/session";
import { onPostgres } from "../support/storage";
import { givenInstallation } from "../support/stored";
import { givenFolder } from "../support/suite";

// Never write this file again: it stands for what people have stored. A new format gets a file of its own.
const FIXTURE = path.resolve("tests/fixtures/0.1.0.backup");

const textOf = async (download) => new TextDecoder().decode((await downloaded(download)).bytes);

test("what release 0.1.0 stored opens whole", async () => {
  const { run, inStorage, start } = await givenInstallation();
  expect((await run("restore", FIXTURE)).code).toBe(0);

  const admin = await inStorage(async () => {
    const { db } = runtime();
    const { userId, teamId } = await db.membership.findFirst({ where: { role: "admin" } });
    const admin = { userId, teamId };
    const [baseline, candidate] = await db.experiment.findMany({ orderBy: { id: "asc" } });

    const { result } = await compareExperiments(admin, {
      baselineId: baseline.id,
      candidateIds: [candidate.id],
    });
    expect(result.contests[0]).toMatchObject({ verdict: "better" });
    expect(result.cases.counts).toMatchObject({ all: 12, improvement: 9, regression: 0 });
    expect(
      await textOf(await exportDataset(admin, { datasetId: baseline.datasetId, format: "jsonl" })),
    ).toContain("Zoë’s 12345678901234567890");
    const labels = await textOf(
      await exportLabels(admin, { reviewId: (await db.review.findFirst()).id, format: "jsonl" }),
    );
    expect(labels.match(/Note \d/g)).toEqual(["Note 0", "Note 1", "Note 2"]);
    expect((await getUsage(admin, { month: "2026-12" })).totals).toMatchObject({
      generation: { calls: 24, unpriced: 0 },
      grading: { calls: 24, unpriced: 24, costUsd: null },
    });
    const endpoint = await endpointFinder(db, teamId)((await db.connection.findFirst()).id);
    expect(endpoint).toMatchObject({
      apiKey: "sk-test-0123456789abcdef",
      headers: { "x-team": "a secret header" },
    });
    return admin;
  });

  const request = await signedIn((await start()).url, admin.teamId);
  expect((await request("listDatasetChoices", {})).data).toHaveLength(1);
});

/** This release, with one more migration. */
function givenNextRelease() {
  const { cwd, write } = givenFolder();
  for (const name of ["bin", "dist", "package.json", "prisma/migrations"])
    cpSync(name, path.join(cwd, name), { recursive: true });
  symlinkSync(path.resolve("node_modules"), path.join(cwd, "node_modules"));
  write(
    "prisma/migrations/9999_next/migration.sql",
    `ALTER TABLE "Label" ADD COLUMN "later" int NOT NULL DEFAULT 1;`,
  );
  return (...args) =>
    spawnSync(process.execPath, [path.join(cwd, "bin/assay.js"), ...args], {
      input: ADMIN.password,
      encoding: "utf8",
      env: {},
    });
}

test.skipIf(onPostgres)(
  "the next release copies the database before it migrates, and this one then leaves it untouched",
  async () => {
    const { run, dataDir } = await givenInstallation();
    await run("restore", FIXTURE);
    // A folder opens only with the major version of PostgreSQL that made it.
    expect(readFileSync(path.join(dataDir, "database/PG_VERSION"), "utf8")).toBe("19\n");

    const next = givenNextRelease();
    const reset = ["reset-password", "--email", ADMIN.email, "--password-stdin", "--data"];
    expect(next(...reset, dataDir).status).toBe(0);
    expect(readdirSync(dataDir)).toContain("database.before-9999_next");

    const state = () =>
      execFileSync("find", [dataDir, "-ls"], { encoding: "utf8" }) +
      execFileSync("find", [dataDir, "-newer", `${dataDir}/database/global/pg_control`]);
    const before = state();
    expect(await run("serve", "--port", "0")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("newer release"),
    });
    expect(state()).toBe(before);

    const { cwd: back } = givenFolder();
    cpSync(path.join(dataDir, "database.before-9999_next"), path.join(back, "database"), { recursive: true });
    expect((await assay([...reset, back], { stdin: ADMIN.password }).exited).code).toBe(0);

    const fresh = await givenInstallation();
    expect(next("restore", FIXTURE, "--data", fresh.dataDir).status).toBe(0);
    expect(next("backup", `${back}/next.backup`, "--data", fresh.dataDir).status).toBe(0);
    expect((await run("restore", `${back}/next.backup`)).stderr).toContain(
      "next.backup belongs to a newer release",
    );
  },
);

test.skipIf(onPostgres)("a vacuum lets the embedded database use the room of old rows again", async () => {
  await (
    await givenInstallation()
  ).inStorage(async () => {
    const { pool } = runtime();
    const size = async () =>
      Number((await pool.query(`SELECT pg_table_size('"SetupLink"') AS size`)).rows[0].size);
    await pool.query(
      `INSERT INTO "SetupLink" ("tokenHash") SELECT lpad(n::text, 500) FROM generate_series(1, 4000) n`,
    );
    await pool.query(`DELETE FROM "SetupLink"`);
    const before = await size();
    await vacuum(pool);
    expect(await size()).toBeLessThan(before / 10);
  });
});

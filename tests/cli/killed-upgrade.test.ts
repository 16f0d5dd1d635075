import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "@/lib/platform/database/connect";
import { appliedMigrations, applyMigrations, changeSchema } from "@/lib/platform/database/migrate";
import { runtime } from "@/lib/platform/runtime";
import { restoreBackup } from "@/lib/services/backup/restore-backup";
import { storedTables } from "@/lib/services/backup/tables";
import { startWithSecret } from "@/lib/services/secret/start-with-secret";
import { range } from "../support/files";
import { assay } from "../support/process";
import { seededRandom } from "../support/random";
import { BACKUP, STORED, unpackReleased, WHOLE_BACKUP } from "../support/released-installation";
import { freshStorage, onPostgres } from "../support/storage";
import { TIME_LIMITS } from "../support/time-limits";

/** For each phase. Embedded, each kill costs three starts of the database. */
const KILLS = Number(process.env.KILLS ?? 1);

vi.setConfig({ testTimeout: KILLS * TIME_LIMITS.testTimeout });

const KILL_SWITCH = `--import ${pathToFileURL("tests/support/kill-switch.js")}`;

const KEPT_COPY = "database.before-0004_grading_rules";

let released;
beforeAll(() => (released = unpackReleased()).remove);

/** The installation as 0.1.0 left it. For PostgreSQL, that is the backup's rows in the tables of that release. */
async function releasedStorage() {
  const storage = await freshStorage({ template: released.dataDir });
  if (!onPostgres) return storage;

  cpSync(`${released.dataDir}/secret`, `${storage.config.dataDir}/secret`);
  const connection = await connect(storage.config);
  await changeSchema(connection, async (client, due) => {
    await applyMigrations(client, due.slice(0, BACKUP.migrations.length));
    await client.query("SET LOCAL session_replication_role = replica");
    for (const [table, rows] of BACKUP.lines)
      await client.query(
        `INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1::text::json)`,
        [rows],
      );
  }).finally(connection.close);
  return storage;
}

/** Runs a command until it is killed, ends or serves, and gives the steps that it took. */
async function stepsOf(command, { config: { dataDir }, env }, kill) {
  const STEPS = path.join(dataDir, "steps");
  const process = assay([...command, "--data", dataDir], {
    env: { ...env, ...kill, STEPS, NODE_OPTIONS: KILL_SWITCH },
  });
  const isServing = await process.printed(/(running) at/).catch(() => false);
  const steps = readFileSync(STEPS, "utf8").replaceAll(`${dataDir}/`, "").trimEnd().split("\n");

  const { code, stderr } = await process.stop();
  expect({ code, isServing, stderr }).toMatchObject(kill ? { code: null, isServing: false } : { code: 0 });
  return steps;
}

/** Every row, and when the newest migration was applied. */
async function contentsOf(pool) {
  const rows = {};
  for (const table of await storedTables(pool)) {
    // Each restore encrypts the keys anew, and `startWithSecret` has found that they open.
    const sealed = table === "Connection" ? "{secret, headers}" : "{}";
    const result = await pool.query(`SELECT (to_jsonb(t) - $1::text[])::text FROM "${table}" t ORDER BY 1`, [
      sealed,
    ]);
    rows[table] = result.rows.map(({ text }) => text);
  }
  const { rows: times } = await pool.query("SELECT max(finished_at) FROM _prisma_migrations");
  return { rows, migratedAt: times[0].max, migrations: await appliedMigrations(pool) };
}

/** Opens the installation as a server does. */
async function nextStart({ config }) {
  const stop = await startWithSecret(config);
  return contentsOf(runtime().pool).finally(stop);
}

/** Seeded points from the step `first` to the step `last`. Every other kill comes while its step is under way. */
function pointsIn(first, last) {
  const random = seededRandom(17);
  return range(KILLS).map((n) => ({
    KILL_AT: String(first + Math.floor(random() * (last - first + 1))),
    KILL_AFTER_MS: n % 2 === 0 ? "" : (random() * 5).toFixed(2),
  }));
}

const firstMigration = (steps) =>
  steps.findIndex((step) => step.startsWith("INSERT INTO _prisma_migrations"));

describe("an upgrade", () => {
  const SERVE = ["serve", "--port", "0"];
  let steps, commit, upgraded;

  beforeAll(async () => {
    const storage = await releasedStorage();
    steps = await stepsOf(SERVE, storage);
    commit = steps.indexOf("COMMIT");
    upgraded = await nextStart(storage).finally(storage.remove);
  });

  /** Kills it at each point, checks what the next start finds, and says what each kill had left. */
  async function killAt(points) {
    const outcomes = [];
    for (const point of points) {
      const storage = await releasedStorage();
      onTestFinished(storage.remove);
      const { dataDir } = storage.config;
      const step = (await stepsOf(SERVE, storage, point)).at(-1);
      const [killedAt, left] = [
        new Date(),
        readdirSync(dataDir).filter((name) => name.startsWith("database.")),
      ];

      const { rows, migrations, migratedAt } = await nextStart(storage);
      expect({ rows, migrations }, step).toEqual({ rows: upgraded.rows, migrations: upgraded.migrations });
      if (!onPostgres) await expectWayBack(dataDir);
      outcomes.push({ step, left, wasCommitted: migratedAt < killedAt });
    }
    return outcomes;
  }

  /** The kept copy, put in the database's place, is what 0.1.0 had. */
  async function expectWayBack(dataDir) {
    expect(readdirSync(dataDir).filter((name) => name.startsWith("database."))).toEqual([KEPT_COPY]);
    rmSync(`${dataDir}/database`, { recursive: true });
    renameSync(`${dataDir}/${KEPT_COPY}`, `${dataDir}/database`);

    const { pool, close } = await connect({ dataDir });
    const { rows, migrations } = await contentsOf(pool).finally(close);
    expect(migrations).toEqual(BACKUP.migrations);
    expect(Object.values(rows).flat()).toHaveLength(Object.values(STORED).flat().length);
  }

  test.skipIf(onPostgres)("that is killed while it copies the database loses nothing", async () => {
    const first = steps.findIndex((step) => step.startsWith("copyFile"));
    for (const outcome of await killAt(pointsIn(first, steps.indexOf(`rename ${KEPT_COPY}.new`) - 1)))
      expect(outcome).toMatchObject({ left: [`${KEPT_COPY}.new`], wasCommitted: false });
  });

  test("that is killed among its migrations loses nothing", async () => {
    for (const outcome of await killAt(pointsIn(firstMigration(steps), commit - 1)))
      expect(outcome).toMatchObject({ left: onPostgres ? [] : [KEPT_COPY], wasCommitted: false });
  });

  test("that is killed just after its commit loses nothing", async () => {
    const points = [{ KILL_AT: String(commit + 1) }, ...pointsIn(commit + 1, steps.length - 1).slice(1)];
    for (const outcome of await killAt(points)) expect(outcome).toMatchObject({ wasCommitted: true });
  });

  test.runIf(KILLS > 1)("that is killed during its commit loses nothing", async () => {
    const points = range(KILLS).map((n) => ({ KILL_AT: String(commit), KILL_AFTER_MS: String(n ** 2 / 10) }));
    for (const outcome of await killAt(points)) expect(outcome).toMatchObject({ step: "COMMIT" });
  });
});

test("a restore that is killed stores all or nothing, and can be run again", async () => {
  const RESTORE = ["restore", WHOLE_BACKUP];
  const whole = await freshStorage();
  onTestFinished(whole.remove);
  const steps = await stepsOf(RESTORE, whole);
  const restored = await nextStart(whole);

  const firstRows = steps.findIndex((step) => step.includes("json_populate"));
  for (const point of pointsIn(firstRows, steps.indexOf("COMMIT") - 1)) {
    const storage = await freshStorage();
    onTestFinished(storage.remove);
    const step = (await stepsOf(RESTORE, storage, point)).at(-1);

    // It refuses an installation that has any user.
    await restoreBackup(storage.config, WHOLE_BACKUP);
    expect((await nextStart(storage)).rows, step).toEqual(restored.rows);
  }
});

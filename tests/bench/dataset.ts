import { rmSync } from "node:fs";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { diffVersions } from "@/lib/services/datasets/diff-versions";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { importCases } from "@/lib/services/datasets/import-cases";
import { listCases } from "@/lib/services/datasets/list-cases";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { downloaded, fileOf, range } from "../support/files";
import { typed } from "../support/grid";
import { ADMIN, scratchFolder } from "../support/process";

const CASES = 100_000;

const lineOf = (n) =>
  `c${n},"A shop sells ${n} apples on Monday, and twice as many on each later day. How many has it sold by Wednesday?",${7 * n},topic ${n % 40}`;

/** Each step is timed once, at its first use, on the embedded database. */
export default async function dataset() {
  const dataDir = scratchFolder();
  const stop = await startRuntime({ dataDir });
  const admin = await createFirstAdmin({ ...ADMIN, name: "Admin", organization: "Bench", team: "Main" });

  const times = {};
  async function timed(name, work) {
    const start = performance.now();
    const result = await work();
    times[name] = { ms: Math.round(performance.now() - start) };
    return result;
  }

  const file = fileOf("cases.csv", ["id,question,expected,tags", ...range(CASES).map(lineOf)].join("\n"));
  const { datasetId } = await timed("import", () => importCases(admin, { name: "Large", file }));
  const list = (query) => () => listCases(admin, { datasetId, version: 1, ...query });

  await timed("first page", list({}));
  await timed("page 450", list({ page: 450 }));
  await timed("search, one match", list({ search: "sells 99999 apples" }));
  await timed("search, every case matches", list({ search: "wednesday" }));
  await timed(
    "filter on a column",
    list({ conditions: [{ column: "metadata.tags", operator: "equals", value: "topic 17" }] }),
  );
  await timed("save one cell", () =>
    saveEdit(admin, { datasetId, baseVersion: 1, changed: [typed("c50000", { expected: "x" })] }),
  );
  await timed("page 450 after the save", list({ version: 2, page: 450 }));
  await timed("diff", () => diffVersions(admin, { datasetId, from: 1, to: 2 }));
  await timed("export as CSV", async () =>
    downloaded(await exportDataset(admin, { datasetId, format: "csv" })),
  );

  console.table(times);
  console.log(`${CASES} cases in ${(file.bytes.length / 2 ** 20).toFixed(1)} MiB`);
  console.log(`Revisions stored by the edit: ${(await runtime().db.caseRevision.count()) - CASES}`);
  await stop();
  rmSync(dataDir, { recursive: true });
}

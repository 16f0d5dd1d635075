import { startRuntime } from "@/lib/platform/start";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { uploadOutputs } from "@/lib/services/agents/upload-outputs";
import { importCases } from "@/lib/services/datasets/import-cases";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { launchExperiments } from "@/lib/services/launching/launch-experiments";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { runExperiment } from "@/lib/services/running/run-experiment";
import { fileOf, jsonLines, range } from "../support/files";
import { ADMIN, scratchFolder } from "../support/process";
import { scriptKilobytes } from "../support/script-size";
import { inBrowser } from "./browser";
import { percentiles } from "./measure";

const CASES = 10_000;
const LOADS = 20;

const answer = (n, isRight) =>
  `${"A sentence of the kind that a model writes. ".repeat(6)}Answer: ${isRight ? n : -1}`;

/** Two groups of two experiments with three scores each: a small one, and the one that is measured. */
async function prepare(dataDir) {
  const stop = await startRuntime({ dataDir });
  const admin = await createFirstAdmin({ ...ADMIN, name: "Admin", organization: "Bench", team: "Main" });
  const evaluatorIds = [];
  for (const config of [
    { check: "number", extract: "Answer: (.*)" },
    { check: "contains" },
    { check: "regex", value: "\\d$" },
  ])
    evaluatorIds.push(
      (await saveEvaluator(admin, { name: config.check, config: { kind: "assertion", ...config } })).id,
    );

  const paths = [];
  for (const count of [100, CASES]) {
    const cases = range(count).map((n) => ({ id: `c${n}`, question: `Question ${n}?`, expected: n }));
    const { datasetId } = await importCases(admin, {
      name: `${count} cases`,
      file: fileOf("cases.jsonl", jsonLines(cases)),
    });
    const snapshotIds = [];
    for (const every of [3, 4]) {
      const outputs = range(count).map((n) => ({ id: `c${n}`, output: answer(n, n % every > 0) }));
      const { id: file } = await uploadOutputs(admin, { file: fileOf("outputs.jsonl", jsonLines(outputs)) });
      snapshotIds.push(
        (await saveAgent(admin, { name: `${count} ${every}`, config: { kind: "recorded", file } }))
          .snapshotId,
      );
    }
    const { experimentIds } = await launchExperiments(admin, { datasetId, snapshotIds, evaluatorIds });
    for (const id of experimentIds) await runExperiment(id, new AbortController().signal);
    paths.push(`experiments/${experimentIds[1]}/compare?baseline=${experimentIds[0]}`);
  }
  await stop();
  return { teamId: admin.teamId, paths };
}

/** In the page: when the first frame was painted that has the verdict and a row, and the same after each click. */
const STOPWATCH = `
  window.times = [];
  const rows = () => document.querySelector("[aria-label=Cases]");
  const when = (isThere, since) => requestAnimationFrame(() => isThere() ? setTimeout(() => times.push(performance.now() - since)) : when(isThere, since));
  when(() => document.querySelector("[data-verdict]")?.checkVisibility() && rows()?.firstChild?.checkVisibility(), 0);
  addEventListener("click", (event) => {
    const before = rows().textContent;
    when(() => rows().textContent !== before, event.timeStamp);
  }, true);`;

/** The compare page of two large experiments, in Chromium against a real server on the embedded database. */
export default async function compare() {
  const dataDir = scratchFolder();
  const { teamId, paths } = await prepare(dataDir);

  await inBrowser(dataDir, teamId, async (page, home) => {
    // The small comparison has the server load its code, and the browser its script.
    const script = await scriptKilobytes(
      page,
      `${home}/${paths[0]}`,
      page.getByRole("list", { name: "Cases" }),
    );
    await Promise.all([
      page.waitForResponse(/listComparedCases/),
      page.getByRole("radio", { name: "Improvements" }).click(),
    ]);
    await page.addInitScript(STOPWATCH);

    const [loads, filters] = [[], []];
    for (const _ of range(LOADS)) {
      await page.goto(`${home}/${paths[1]}`, { waitUntil: "networkidle" });
      for (const [index, name] of ["Improvements", "Unchanged"].entries()) {
        await page.getByRole("radio", { name }).click();
        await page.waitForFunction(`times.length === ${index + 2}`);
      }
      const [load, ...clicks] = await page.evaluate("times");
      loads.push(load);
      filters.push(...clicks);
    }

    console.table({
      "verdict and first rows": { "first (ms)": Math.round(loads[0]), ...percentiles(loads) },
      "a filter": { "first (ms)": Math.round(filters[0]), ...percentiles(filters) },
    });
    console.log(`Script, gzipped: ${script} KB`);
  });
}

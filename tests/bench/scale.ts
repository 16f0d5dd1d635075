import { readFileSync } from "node:fs";
import { range } from "../support/files";
import { forkProvider } from "./bench-provider";
import { STORAGES, withInstallation } from "./installation";
import { milliseconds, ratio, seconds } from "./measure";
import { recordedPlan } from "./recorded-plan";

const CASES = 100_000;

/** Linux only. */
const residentMiB = (pid) =>
  Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);

async function exported({ get, teamId, pid }, experimentId) {
  const query = new URLSearchParams({ teamId, input: JSON.stringify({ experimentId, format: "json" }) });
  const memory = [residentMiB(pid)];
  let bytes = 0;
  const time = await seconds(async () => {
    for await (const chunk of (await get(`/api/download/exportResults?${query}`)).body) {
      bytes += chunk.length;
      memory.push(residentMiB(pid));
    }
  });
  return { time, size: Math.round(bytes / 2 ** 20), peak: memory.reduce((a, b) => Math.max(a, b)) };
}

async function measure(installation) {
  const { planOf, launch, finished, page, request } = installation;
  const provider = await forkProvider(0);
  const run = async (plan) => {
    let id;
    return { time: await seconds(async () => finished((id = await launch(plan)), 700)), id };
  };

  const tenth = await planOf(provider, { cases: CASES / 10, concurrency: 32 });
  await run(tenth);
  const [warm, small] = [await run(tenth), await run(tenth)];
  const plan = await planOf(provider, { cases: CASES, concurrency: 32 });
  const [baseline, candidate] = [await run(plan), await run(plan)];
  // The rest of the million is played back from a file and not graded, which is quicker.
  const recorded = await recordedPlan(installation, plan.datasetId, CASES);
  for (const _ of range(8)) await run(recorded);
  provider.close();

  const compare = (a, b) => page(`/experiments/${b.id}/compare?baseline=${a.id}`);
  await compare(warm, small);
  const attempts = (more) => () => request("listAttempts", { experimentId: candidate.id, ...more });
  const reads = {
    Home: () => page(""),
    Experiments: () => page("/experiments"),
    Datasets: () => page("/datasets"),
    Agents: () => page("/agents"),
    Evaluators: () => page("/evaluators"),
    Usage: () => page("/usage"),
    "A dataset": () => page(`/datasets/${plan.datasetId}`),
    "An experiment": () => page(`/experiments/${candidate.id}`),
    "Its attempts": attempts(),
    "Its last page": attempts({ page: CASES / 50 }),
    "Those not passing": attempts({ filter: "not_passing" }),
    "The comparison": () => compare(baseline, candidate),
  };
  const rows = {};
  for (const [name, read] of Object.entries(reads))
    rows[name] = { "first (ms)": await milliseconds(read), "again (ms)": await milliseconds(read) };
  console.table(rows);

  const [few, many] = [ratio(warm.time + small.time, 2), ratio(baseline.time + candidate.time, 2)];
  console.table({ "the mean of two runs (s)": { "10,000": few, "100,000": many, ratio: ratio(many, few) } });

  // Memory that an export keeps shows as a peak that rises from one to the next.
  const exports = [];
  for (const { id } of [small, candidate, candidate, candidate]) {
    const { time, size, peak } = await exported(installation, id);
    exports.push({ "export (MiB)": size, "time (s)": time, "the server's peak (MiB)": peak });
  }
  console.table(exports);
}

/** Runs a million attempts, then reads them. It takes about ten minutes for each storage. */
export default async function scale() {
  for (const storage of STORAGES) {
    console.log(storage);
    await withInstallation(storage, measure);
  }
}

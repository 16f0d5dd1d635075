import { range } from "../support/files";
import { forkProvider } from "./bench-provider";
import { tableOfWorkloads } from "./installation";
import { medians, ratio, seconds } from "./measure";

const RUNS = 3;

/** None of them is reached. */
const LIMITS = {
  "no limit": {},
  "a budget": { budgetUsd: 1_000_000 },
  "calls at once": { connection: { maxConcurrency: 128 } },
  "calls a minute": { connection: { requestsPerMinute: 1_000_000 } },
};

async function measure({ planOf, launch, finished, act }, workload) {
  const provider = await forkProvider(workload.latencyMs);
  const runs = {};
  for (const [name, { budgetUsd, connection }] of Object.entries(LIMITS)) {
    const plan = await planOf(provider, workload, connection);
    runs[name] = async () => {
      await act("/usage", "setCapsAction", { budgetUsd, groupCallLimit: 100_000 });
      return seconds(async () => finished(await launch(plan)));
    };
  }

  await runs["no limit"]();
  const rounds = [];
  for (const _ of range(RUNS)) {
    const round = {};
    for (const [name, run] of Object.entries(runs)) round[name] = await run();
    rounds.push(round);
  }
  provider.close();

  const { "no limit": plain, ...limited } = medians(rounds);
  const ratios = Object.entries(limited).map(([name, time]) => [name, ratio(time, plain)]);
  return { ...workload, "no limit (s)": plain, ...Object.fromEntries(ratios) };
}

/** How many times as long an experiment takes under a limit that it does not reach. */
export default function limits() {
  return tableOfWorkloads(measure);
}

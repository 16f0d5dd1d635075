import { range } from "../support/files";
import { bareClient } from "./bare-client";
import { forkProvider } from "./bench-provider";
import { tableOfWorkloads } from "./installation";
import { medians, ratio, seconds } from "./measure";

async function measure({ planOf, launch, finished }, workload) {
  const provider = await forkProvider(workload.latencyMs);
  const plan = await planOf(provider, workload);
  let expense;
  const run = async () => ({ expense } = await finished(await launch(plan), 200));

  await bareClient(provider.url, { cases: 5 * workload.concurrency, concurrency: workload.concurrency });
  const runs = [];
  for (const _ of range(5)) {
    const bare = await seconds(() => bareClient(provider.url, workload));
    const time = await seconds(run);
    runs.push({
      "bare fetch (s)": bare,
      "experiment (s)": time,
      ratio: ratio(time, bare),
      "recorded latency (ms)": expense.median,
    });
  }
  provider.close();
  return { ...workload, ...medians(runs), "each ratio": runs.map((one) => one.ratio).join(" ") };
}

/** From the launch until the API says that it has finished, beside a client that only makes the calls. */
export default function experiment() {
  return tableOfWorkloads(measure);
}

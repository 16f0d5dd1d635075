import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { stringify } from "yaml";
import { echoCases, jsonLines, range } from "../support/files";
import { BIN, scratchFolder } from "../support/process";
import { bareClient } from "./bare-client";
import { forkProvider } from "./bench-provider";
import { CHECKS, medians, ratio, seconds, WORKLOADS } from "./measure";

const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

async function measure(workload) {
  const [cwd, provider] = [scratchFolder(), await forkProvider(workload.latencyMs)];
  writeFileSync(path.join(cwd, "cases.jsonl"), jsonLines(echoCases(workload.cases)));
  const suite = {
    name: "bench",
    cases: "cases.jsonl",
    connections: { local: { kind: "openai", baseUrl: provider.url } },
    agents: { bot: { kind: "model", model: { connection: "local", model: "m" }, prompt: "{{question}}" } },
    evaluators: CHECKS.map((config) => ({ name: config.check, kind: "assertion", ...config })),
  };
  writeFileSync(path.join(cwd, "assay.yaml"), stringify(suite));

  // So that neither client meets a provider that has yet to warm up.
  await bareClient(provider.url, { cases: 5 * workload.concurrency, concurrency: workload.concurrency });
  const bare = await seconds(() => bareClient(provider.url, workload));
  let [log, code] = ["", 0];
  const time = await seconds(async () => {
    const args = [
      "--import",
      REPORT_MEMORY,
      BIN,
      "run",
      "--output",
      "out",
      "--concurrency",
      String(workload.concurrency),
    ];
    const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
    [log, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  });
  if (code !== 0) throw new Error(`The run ended with ${code}: ${log}`);

  const [{ latencyMs }] = JSON.parse(readFileSync(path.join(cwd, "out/result.json"), "utf8")).experiments;
  provider.close();
  rmSync(cwd, { recursive: true });
  return {
    ...workload,
    "bare fetch (s)": bare,
    "assay run (s)": time,
    ratio: ratio(time, bare),
    "peak (MiB)": Math.round(Number(/peak (\d+)/.exec(log)[1]) / 1024),
    "recorded latency (ms)": latencyMs.median,
  };
}

/** `assay run` from its start to its exit, with three assertions, beside a client that only makes the calls. */
export default async function suite() {
  const rows = [];
  for (const workload of [
    { cases: 1, latencyMs: 0, concurrency: 1 },
    ...WORKLOADS,
    { cases: 100_000, latencyMs: 0, concurrency: 32 },
  ]) {
    const runs = [];
    for (const _ of range(workload.cases < 100_000 ? 5 : 1)) runs.push(await measure(workload));
    rows.push({ ...medians(runs), "each ratio": runs.map((run) => run.ratio).join(" ") });
  }
  console.table(rows);
}

// The real-sized workload, set up as a suite and on a server.
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { echoCases, jsonLines } from "../support/files";
import { scratchFolder } from "../support/process";
import { command } from "./command";
import { APP_AGENT, RUBRIC } from "./retrieval-app";

/** With a key, every reply is searched for it. */
const KEY = "sk-bench-4f9a1c7e2b8d6035a1f4c9e7";

export function retrievalSuite(app, { cases, concurrency }) {
  const cwd = scratchFolder();
  writeFileSync(path.join(cwd, "cases.jsonl"), jsonLines(echoCases(cases)));
  const access = { baseUrl: app.url, apiKeyEnv: "BENCH_KEY" };
  const suite = {
    ...{ name: `bench ${cases}`, cases: "cases.jsonl" },
    connections: { app: { kind: "http", ...access }, local: { kind: "openai", ...access } },
    agents: { bot: { ...APP_AGENT, connection: "app" } },
    evaluators: [
      { name: "grounded", kind: "judge", model: { connection: "local", model: "m" }, rubric: RUBRIC },
    ],
  };
  writeFileSync(path.join(cwd, "assay.yaml"), stringify(suite));

  return {
    run: () =>
      command(["run", "--concurrency", String(concurrency), "--output", "results"], {
        cwd,
        env: { BENCH_KEY: KEY },
      }),
    clear: () => rmSync(path.join(cwd, "results"), { recursive: true, force: true }),
    upload: ({ url, token }) =>
      command(["upload", "results"], { cwd, env: { ASSAY_URL: url, ASSAY_TOKEN: token } }),
    push: (env) => command(["push"], { cwd, env }),
    remove: () => rmSync(cwd, { recursive: true }),
  };
}

/** What `launch` takes. */
export async function retrievalPlan({ api, planOf }, app, size) {
  const name = randomUUID();
  const { datasetId } = await planOf(app, size);
  const connect = async (settings) =>
    (await api("POST", "/connections", { name: randomUUID(), baseUrl: app.url, apiKey: KEY, ...settings }))
      .id;

  const config = { ...APP_AGENT, connection: await connect({ kind: "http" }) };
  const { id: agentId, snapshotId } = await api("POST", "/agents", { name, config });
  const connection = await connect({
    kind: "openai",
    models: [{ name: "m", inputPrice: 1, outputPrice: 10 }],
  });
  const { evaluatorId } = await api("POST", "/evaluation/evaluators/setup", {
    ...{ requestKey: name, definition: { name, type: "decimal" } },
    config: { kind: "judge", model: { connection, model: "m" }, rubric: RUBRIC },
  });
  return {
    datasetId,
    subject: { kind: "agent_snapshot", agentId, snapshotId },
    evaluatorIds: [evaluatorId],
    concurrency: size.concurrency,
  };
}

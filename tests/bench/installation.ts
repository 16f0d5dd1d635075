import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { echoCases, jsonLines } from "../support/files";
import { startPostgres } from "../support/postgres";
import { scratchFolder } from "../support/process";
import { startServed } from "../support/served";
import { signedIn } from "../support/session";
import { CHECKS, WORKLOADS } from "./measure";

const ACTIONS = new URL("../../.next/server/server-reference-manifest.json", import.meta.url);

/** `STORAGE=embedded` or `STORAGE=PostgreSQL` measures only that one. */
export const STORAGES = process.env.STORAGE ? [process.env.STORAGE] : ["embedded", "PostgreSQL"];

/** Gives `work` a real server with three assertions, which it reaches only over HTTP. */
export async function withInstallation(storage, work) {
  const postgres = storage === "PostgreSQL" ? await startPostgres() : null;
  const [dataDir, env] = [scratchFolder(), { DATABASE_URL: postgres?.url ?? "" }];
  const served = await startServed({ dataDir, env });
  const { api, url, orgSlug, teamId } = served;
  const session = await signedIn(url, teamId);

  async function request(...args) {
    const { data, error } = await session(...args);
    if (error) throw new Error(`${args[0]}: ${error.message}`);
    return data;
  }

  async function get(path) {
    const response = await fetch(url + path, { headers: { cookie: session.cookies.join("; ") } });
    if (!response.ok || response.redirected) throw new Error(`${path}: ${response.status}`);
    return response;
  }

  /** Calls a server action of a page, as a browser would. */
  async function act(path, name, input) {
    const { node } = JSON.parse(readFileSync(ACTIONS, "utf8"));
    const action = Object.keys(node).find((id) => node[id].exportedName === name);
    const response = await fetch(`${url}/${orgSlug}/evaluate${path}`, {
      method: "POST",
      headers: { cookie: session.cookies.join("; "), "next-action": action },
      body: JSON.stringify([teamId, input]),
    });
    const text = await response.text();
    if (!text.includes('"ok":true')) throw new Error(`${name}: ${text.slice(0, 500)}`);
  }

  const evaluatorIds = [];
  for (const config of CHECKS) {
    const setup = {
      requestKey: config.check,
      definition: { name: config.check, type: "boolean" },
      config: { kind: "assertion", ...config },
    };
    evaluatorIds.push((await api("POST", "/evaluation/evaluators/setup", setup)).evaluatorId);
  }

  const installation = {
    ...{ ...served, dataDir, env, request, get, act, evaluatorIds },
    async download(name, input) {
      const query = new URLSearchParams({ teamId, input: JSON.stringify(input) });
      await (await get(`/api/download/${name}?${query}`)).body.pipeTo(new WritableStream());
    },
    page: async (path) => (await get(`/${orgSlug}/evaluate${path}`)).text(),

    /** What `launch` takes to put this many cases to a model agent on the provider. */
    async planOf(provider, { cases, concurrency }, limits) {
      const name = randomUUID();
      const file = new File([jsonLines(echoCases(cases))], "cases.jsonl");
      const { datasetId } = await request("importCases", { name }, file);
      const { id: connection } = await api("POST", "/connections", {
        name,
        kind: "openai",
        baseUrl: provider.url,
        models: [{ name: "m", inputPrice: 1, outputPrice: 10 }],
        ...limits,
      });
      const config = { kind: "model", model: { connection, model: "m" }, prompt: "{{question}}" };
      const { id: agentId, snapshotId } = await api("POST", "/agents", { name, config });
      return {
        datasetId,
        subject: { kind: "agent_snapshot", agentId, snapshotId },
        evaluatorIds,
        concurrency,
      };
    },

    launch: async (plan) => (await api("POST", "/evaluation/experiments", plan)).id,

    async finished(experimentId, everyMs = 100) {
      await served.stopped(experimentId, everyMs);
      const run = await request("getRun", { experimentId });
      if (run.status !== "finished") throw new Error(`The experiment ended as ${run.status}.`);
      return run;
    },
  };

  try {
    return await work(installation);
  } finally {
    process.stderr.write(await served.stop());
    await postgres?.remove();
  }
}

/** Prints a row for each storage and workload, with what `measure` gives. */
export async function tableOfWorkloads(measure) {
  const rows = [];
  for (const storage of STORAGES)
    await withInstallation(storage, async (installation) => {
      for (const workload of WORKLOADS) rows.push({ storage, ...(await measure(installation, workload)) });
    });
  console.table(rows);
}

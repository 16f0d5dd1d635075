import type { z } from "zod";
import { datasetRecord } from "@/lib/core/api/common";
import type { ExperimentRecord, RunSummary } from "@/lib/core/api/experiment";
import type { ReleaseRecord } from "@/lib/core/api/release";
import { AppError, invalid } from "@/lib/core/errors";
import { asText, isJsonObject, type Json } from "@/lib/core/json";
import { fitScalars } from "@/lib/core/scalars";
import { agentConfig } from "@/lib/core/schemas/agent";
import { UNSCORED, type Subject } from "@/lib/core/schemas/launch";
import { isRate } from "@/lib/core/scores";
import { quote } from "@/lib/core/text";
import { readText } from "@/lib/files/read-table";
import { parseYaml } from "@/lib/files/yaml";
import type { Api } from "../api/client";
import { stageBundle } from "../api/send-bundle";
import { fromEnvironment } from "../environment";
import { inFile, readBytes } from "../read-file";
import { readCaseFile } from "../suite/read-cases";

export interface CiOptions {
  url?: string;
  dataset: string;
  cases?: string;
  slice?: string;
  agent: string;
  snapshot?: string;
  deployment?: string;
  config?: string;
  evaluator?: string[];
  baseline?: string;
  name?: string;
  runs?: number;
  concurrency?: number;
  toolPolicy?: string;
  minPassRate?: number;
  maxDrop?: number;
  strict?: boolean;
  publishGate: boolean;
  markdown?: string;
  requestKey?: string;
  timeout: number;
}

type Named = { id: string; name: string };

async function need<Row extends Named>(api: Api, path: string, noun: string, wanted: string): Promise<Row> {
  const row = await api.find<Row>(path, wanted);
  if (!row) throw invalid(`The team has no ${noun} ${quote(wanted)}, unless it is archived.`);
  return row;
}

/** A file makes it as a bundle, so that no job ever finds half of it. */
async function findDataset(api: Api, { dataset: name, cases: file }: CiOptions) {
  const path = "/evaluation/datasets";
  if (file && !(await api.find(path, name))) {
    const { cases } = await readCaseFile(file);
    const bundle = await stageBundle(api, {
      namespace: `assay ci ${name}`,
      datasets: [{ key: "cases", name, cases }],
    });
    await bundle.commit(await bundle.preview()).catch(async (error: unknown) => {
      await bundle.abort();
      // Another job may have made it meanwhile.
      if (!(await api.find(path, name))) throw error;
    });
  }
  return need<z.output<typeof datasetRecord>>(api, path, "dataset", name);
}

type AgentRow = Named & { snapshotId: string; deploymentId: string | null };

async function findSubject(
  api: Api,
  agent: AgentRow,
  { snapshot, deployment, config: file }: CiOptions,
): Promise<Subject> {
  if (deployment) {
    const deploymentId = deployment === "live" ? agent.deploymentId : deployment;
    if (!deploymentId) throw invalid(`${agent.name} has never been published.`);
    return { kind: "agent_version", agentId: agent.id, deploymentId };
  }
  if (!file) return { kind: "agent_snapshot", agentId: agent.id, snapshotId: snapshot || agent.snapshotId };

  const bytes = await readBytes(file);
  return inFile(file, () => {
    const { value, texts } = parseYaml(readText(bytes));
    return propose(api, agent, withEnvironment(fitScalars(agentConfig, value, texts)));
  });
}

/** An unmerged configuration must not become the agent's latest, so it goes to an agent beside it. */
async function propose(api: Api, agent: Named, config: Json): Promise<Subject> {
  const name = `${agent.name.slice(0, 85).toWellFormed()} (proposed)`;
  await api.post("/agents", { name, config }).catch((error: unknown) => {
    if (!(error instanceof AppError) || error.code !== "resource_conflict") throw error;
  });
  const { id: agentId } = await need(api, "/agents", "agent", name);
  const { id: snapshotId } = await api.post<Named>(`/agents/${agentId}/snapshots`, { config, reuse: true });
  return { kind: "agent_snapshot", agentId, snapshotId };
}

/** `${NAME}` in an app's version reads the environment. */
function withEnvironment(config: Json): Json {
  return isJsonObject(config) && config.version !== undefined
    ? { ...config, version: fromEnvironment(asText(config.version)) }
    : config;
}

interface Pin {
  evaluatorId: string;
  evaluatorVersion?: number;
}

async function namedEvaluators(api: Api, { evaluator }: CiOptions): Promise<Pin[]> {
  const { MC_EVALUATOR_ID, MC_EVALUATOR_VERSION } = process.env;
  const named =
    evaluator ?? (MC_EVALUATOR_ID ? [[MC_EVALUATOR_ID, MC_EVALUATOR_VERSION].filter(Boolean).join("@")] : []);

  const pins = named.map(async (text) => {
    const [, wanted = text, version] = /^(.+)@(\d+)$/.exec(text) ?? [];
    const { id } = await need(api, "/evaluation/evaluators", "evaluator", wanted);
    return { evaluatorId: id, evaluatorVersion: version === undefined ? undefined : Number(version) };
  });
  return Promise.all(pins);
}

async function findBaseline(api: Api, id: string | null | undefined, datasetId: string) {
  if (!id) return undefined;
  const baseline = await api.get<ExperimentRecord>(`/evaluation/experiments/${encodeURIComponent(id)}`);
  if (baseline.datasetId !== datasetId) throw invalid("The baseline ran on another dataset.");
  if (baseline.archived || baseline.status !== "completed")
    throw invalid(
      `The baseline, ${api.link(id)}, is ${baseline.archived ? "archived" : baseline.status}. Put that right, or give another with --baseline.`,
    );
  return baseline;
}

/** Finds everything that the job names. Nothing is paid for yet. */
export async function planJob(api: Api, options: CiOptions) {
  const dataset = await findDataset(api, options);
  const slice =
    options.slice && (await need(api, `/evaluation/datasets/${dataset.id}/slices`, "slice", options.slice));
  const named = await namedEvaluators(api, options);
  const agent = await need<AgentRow>(api, "/agents", "agent", options.agent);
  const subject = await findSubject(api, agent, options);

  // The publish gate speaks of a snapshot on a whole dataset.
  const path =
    subject.kind === "agent_snapshot" &&
    `/agents/${agent.id}/snapshots/${encodeURIComponent(subject.snapshotId)}/release`;
  const release = path && !slice ? await api.get<ReleaseRecord>(path) : undefined;
  const gate = release?.gate?.datasetId === dataset.id ? release.gate : undefined;
  const baseline = await findBaseline(
    api,
    options.baseline || dataset.baselineId || (gate && release?.liveExperimentId),
    dataset.id,
  );

  const { evaluatorId, evaluatorVersion } = gate?.series ?? {};
  const gated =
    options.publishGate && evaluatorId && evaluatorVersion ? [{ evaluatorId, evaluatorVersion }] : [];
  // A version that is not named is the one that can be compared.
  const usual: Pin[] = [...gated, ...(baseline?.evaluators ?? [])];
  const versionOf = (pin: Pin) =>
    pin.evaluatorVersion ?? usual.find((other) => other.evaluatorId === pin.evaluatorId)?.evaluatorVersion;
  const pins = (named.length > 0 ? [...named, ...gated] : usual).filter(
    (pin, index, all) => all.findIndex((other) => other.evaluatorId === pin.evaluatorId) === index,
  );
  if (pins.length === 0) {
    // A rule or a recorded file may still give it a score.
    const plan = {
      datasetId: dataset.id,
      sliceId: slice ? slice.id : undefined,
      subjects: [subject],
      evaluatorIds: [],
    };
    if ((await api.post<{ notes: string[] }>("/evaluation/groups/readiness", plan)).notes.includes(UNSCORED))
      throw invalid("Nothing would grade this run. Give --evaluator, or a --baseline that has one.");
  }
  if (options.strict && !baseline)
    throw invalid("--strict needs a baseline. Give --baseline, or pin one on the dataset.");
  if (options.maxDrop !== undefined && !baseline)
    throw invalid("--max-drop needs a baseline. Give --baseline, or pin one on the dataset.");
  if (baseline && (options.maxDrop ?? 0) >= 1) {
    const { scores } = await api.get<RunSummary>(`/evaluation/experiments/${baseline.id}/summary`);
    const deciding = scores.find(({ evaluatorId }) => evaluatorId === pins[0]?.evaluatorId) ?? scores[0];
    if (!deciding || isRate(deciding.definition))
      throw invalid("--max-drop is a share below 1, such as 0.03 for 3 points.");
  }

  return {
    baseline,
    // The gate may go by people's or posted scores, which a job that has only just run cannot have.
    releasePath: gated.length > 0 && path ? path : undefined,
    launch: {
      name: options.name,
      datasetId: dataset.id,
      sliceId: slice ? slice.id : undefined,
      subject,
      evaluatorIds: pins.map((pin) => pin.evaluatorId),
      evaluatorVersions: Object.fromEntries(pins.map((pin) => [pin.evaluatorId, versionOf(pin)])),
      repetitions: options.runs ?? baseline?.repetitions,
      concurrency: options.concurrency,
      toolPolicy: options.toolPolicy,
    },
  };
}

export type Job = Awaited<ReturnType<typeof planJob>>;

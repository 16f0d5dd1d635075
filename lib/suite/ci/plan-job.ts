import type { z } from "zod";
import { agentConfig } from "@/lib/core/agent/schema";
import { AppError, invalid } from "@/lib/core/errors";
import type { ExperimentRecord, RunSummary } from "@/lib/core/experiment/api";
import type { LaunchSubject } from "@/lib/core/experiment/launch";
import { CI_ADVICE } from "@/lib/core/gate/advice";
import type { ReleaseRecord } from "@/lib/core/gate/release-api";
import type { GateRules } from "@/lib/core/gate/rules";
import type { Definition } from "@/lib/core/score/scores";
import { asText, isJsonObject, type Json } from "@/lib/core/values/json";
import { fitScalars } from "@/lib/core/values/scalars";
import { plural, quote } from "@/lib/core/values/text";
import { datasetRecord } from "@/lib/core/web/api";
import { readText } from "@/lib/files/read-table";
import { parseYaml } from "@/lib/files/yaml";
import { note } from "@/lib/platform/terminal";
import type { Api } from "../api/client";
import { updateGrading } from "../api/update-grading";
import { readCaseFile } from "../config/read-cases";
import { fromEnvironment } from "../environment";
import { inFile, readBytes } from "../read-file";
import { whyNotFilled } from "./fill-baseline";
import { gateRulesOf, type GateOptions } from "./gate-rules";
import { storeCases } from "./store-cases";

export interface CiOptions extends GateOptions {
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
  publishGate: boolean;
  fillBaseline: boolean;
  reuse?: boolean;
  stopEarly?: boolean;
  markdown?: string;
  requestKey?: string;
  timeout: number;
}

type Named = { id: string; name: string };

async function findOrFail<Row extends Named>(
  api: Api,
  path: string,
  noun: string,
  wanted: string,
): Promise<Row> {
  const row = await api.find<Row>(path, wanted);
  if (!row) throw invalid(`The team has no ${noun} ${quote(wanted)}, unless it is archived.`);
  return row;
}

/** The dataset, and which of its cases the job runs. */
async function findCases(api: Api, { dataset: name, cases: file, slice }: CiOptions) {
  const path = "/evaluation/datasets";
  const stored = file ? await storeCases(api, name, (await readCaseFile(file)).cases) : undefined;
  const dataset = await findOrFail<z.output<typeof datasetRecord>>(api, path, "dataset", name);
  const sliceId = slice
    ? (await findOrFail(api, `${path}/${dataset.id}/slices`, "slice", slice)).id
    : stored?.sliceId;
  return { dataset, selection: { datasetId: dataset.id, datasetVersion: stored?.datasetVersion, sliceId } };
}

type AgentRow = Named & { snapshotId: string; deploymentId: string | null };

async function findSubject(
  api: Api,
  agent: AgentRow,
  { snapshot, deployment, config: file }: CiOptions,
): Promise<LaunchSubject> {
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

/** An unmerged configuration must not become the agent's latest, so it is saved under a separate agent. */
async function propose(api: Api, agent: Named, config: Json): Promise<LaunchSubject> {
  const name = `${agent.name.slice(0, 85).toWellFormed()} (proposed)`;
  await api.post("/agents", { name, config }).catch((error: unknown) => {
    if (!(error instanceof AppError) || error.code !== "resource_conflict") throw error;
  });
  const { id: agentId } = await findOrFail(api, "/agents", "agent", name);
  const { id: snapshotId } = await api.post<Named>(`/agents/${agentId}/snapshots`, { config, reuse: true });
  return { kind: "agent_snapshot", agentId, snapshotId };
}

/** Replaces `${NAME}` in an app's version with that environment variable. */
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
    const { id } = await findOrFail(api, "/evaluation/evaluators", "evaluator", wanted);
    return { evaluatorId: id, evaluatorVersion: version === undefined ? undefined : Number(version) };
  });
  return Promise.all(pins);
}

async function findBaseline(api: Api, id: string | null | undefined, datasetId: string) {
  if (!id) return undefined;
  const read = () => api.get<ExperimentRecord>(`/evaluation/experiments/${encodeURIComponent(id)}`);
  if ((await read()).datasetId !== datasetId) throw invalid("The baseline ran on another dataset.");
  await updateGrading(api, id);
  const baseline = await read();
  if (baseline.archived || baseline.status !== "completed")
    throw invalid(
      `The baseline, ${api.link(id)}, is ${baseline.archived ? "archived" : baseline.status}. Put that right, or give another with --baseline.`,
    );
  return baseline;
}

/** The primary score: the first, unless MC_DEFINITION_ID names another of the baseline's. */
function primaryOf(scores: Definition[], ofBaseline: RunSummary["scores"] | undefined): Definition {
  const wanted = process.env.MC_DEFINITION_ID;
  const named = wanted ? ofBaseline?.filter(({ definitionId }) => definitionId === wanted) : undefined;
  const primary = scores.find(({ name }) => named?.some((other) => other.name === name) ?? true);
  if (primary) return primary;
  throw invalid(
    scores.length > 0
      ? "MC_DEFINITION_ID is not a score that both this run and the baseline have."
      : "Nothing would grade this run. Give --evaluator, or a --baseline that has one.",
  );
}

/** Warns of baseline scores that the job lacks, and says if there are any. The job goes on, since the others can still fail. */
function warnOfLacking(
  baseline: ExperimentRecord | undefined,
  scores: Definition[],
  rules: GateRules,
): boolean {
  const accounted = [...scores, ...rules.filter(({ ignore }) => ignore)].map(({ name }) => name);
  const lacking = baseline?.evaluators.find(({ name }) => !accounted.includes(name));
  if (lacking)
    note(
      `The gate cannot hold without ${lacking.name}, which the baseline has. ${CI_ADVICE.grade_candidate(lacking.name)}`,
    );
  return !!lacking;
}

/** Finds everything that the job names. Nothing is paid for yet. */
export async function planJob(api: Api, options: CiOptions) {
  const named = await namedEvaluators(api, options);
  const agent = await findOrFail<AgentRow>(api, "/agents", "agent", options.agent);
  const { dataset, selection } = await findCases(api, options);
  const subject = await findSubject(api, agent, options);

  // The publish gate applies only to a snapshot on a whole dataset.
  const path =
    subject.kind === "agent_snapshot" &&
    `/agents/${agent.id}/snapshots/${encodeURIComponent(subject.snapshotId)}/release`;
  const release = path && !options.slice ? await api.get<ReleaseRecord>(path) : undefined;
  const gate = release?.gate?.datasetId === dataset.id ? release.gate : undefined;
  const baselineId = options.baseline || dataset.baselineId || (gate && release?.liveExperimentId);
  for (const outdated of (gate && release?.outdatedExperimentIds) || []) await updateGrading(api, outdated);
  const baseline = await findBaseline(api, baselineId, dataset.id);

  const { evaluatorId, evaluatorVersion } = gate?.series ?? {};
  const gated =
    options.publishGate && evaluatorId && evaluatorVersion ? [{ evaluatorId, evaluatorVersion }] : [];
  // An evaluator named without a version takes the gate's or the baseline's, so that they can be compared.
  const usual: Pin[] = [...gated, ...(baseline?.evaluators ?? [])];
  const versionOf = (pin: Pin) =>
    pin.evaluatorVersion ?? usual.find((other) => other.evaluatorId === pin.evaluatorId)?.evaluatorVersion;
  // The environment variable can name only one evaluator, so it does not exclude the others.
  const pins = [...named, ...(options.evaluator ? gated : usual)].filter(
    (pin, index, all) => all.findIndex((other) => other.evaluatorId === pin.evaluatorId) === index,
  );
  const plan = {
    ...selection,
    evaluatorIds: pins.map((pin) => pin.evaluatorId),
    evaluatorVersions: Object.fromEntries(pins.map((pin) => [pin.evaluatorId, versionOf(pin)])),
    toolPolicy: options.toolPolicy,
  };

  // Rules and a recorded file's columns give scores too, and only the server knows of those.
  const readiness = await api.post<{ scores: Definition[][]; baselineLacks: number | null }>(
    "/evaluation/groups/readiness",
    {
      ...plan,
      subjects: [subject],
      baselineId: baseline?.id,
    },
  );
  const [scores = []] = readiness.scores;
  const summary = baseline && (await api.get<RunSummary>(`/evaluation/experiments/${baseline.id}/summary`));
  const primary = primaryOf(scores, summary?.scores);
  const rules = gateRulesOf(options, {
    primary,
    names: [...scores, ...(summary?.scores ?? [])].map(({ name }) => name),
    hasBaseline: !!baseline,
    publishGate: gated.length > 0 ? gate : undefined,
  });

  const lacksScore = warnOfLacking(baseline, scores, rules);
  // The gate may use human or posted scores, which a job that has only just run cannot have.
  const releasePath = gated.length > 0 && path ? path : undefined;
  const jobGate = {
    rules,
    primaryName: primary.name,
    isSlice: !!options.slice,
    needsAllCases: !!releasePath,
  };
  const shared = {
    ...plan,
    repetitions: options.runs ?? baseline?.repetitions,
    concurrency: options.concurrency,
    ...(options.stopEarly && { stopEarly: true, gate: jobGate }),
  };
  const launch = { ...shared, subject, reuse: options.reuse, baselineId: baseline?.id };

  // A baseline that ran again without one of its scores would let the gate hold without it.
  let group;
  if (baseline && readiness.baselineLacks && options.fillBaseline && !lacksScore) {
    const both = { ...shared, subjects: [baseline.subject, subject], reuse: [true, !!options.reuse] };
    const obstacle = await whyNotFilled(api, baseline, subject, both);
    const lack = `The baseline lacks ${plural(readiness.baselineLacks, "case")} of this job`;
    note(
      obstacle ? `${lack}, which cannot be filled in. ${obstacle}` : `${lack}, so its agent runs them too.`,
    );
    if (!obstacle) group = both;
  }
  return { baseline, gate: jobGate, releasePath, launch, group };
}

export type Job = Awaited<ReturnType<typeof planJob>>;

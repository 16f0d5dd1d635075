import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ComparisonRecord } from "@/lib/core/compare/api";
import { describeStop } from "@/lib/core/compare/early-stop";
import { truncationCaveats } from "@/lib/core/compare/trade-off";
import { AppError } from "@/lib/core/errors";
import { openWork, type ExperimentRecord, type RunSummary } from "@/lib/core/experiment/api";
import { failureName } from "@/lib/core/experiment/attempts";
import { undecided, type GateCheck } from "@/lib/core/gate/check";
import type { ReleaseRecord } from "@/lib/core/gate/release-api";
import { formatCount, plural } from "@/lib/core/values/text";
import { note } from "@/lib/platform/terminal";
import { connect, type Api } from "../api/client";
import { decide } from "./decide";
import { planJob, type CiOptions } from "./plan-job";

const REPORT_EVERY_MS = 15_000;

const LONGEST_WAIT_MS = 2000;

function stopped(why: string, next: string): GateCheck {
  return undecided("stopped", `${why.trim()} ${next}`);
}

interface Limit {
  minutes: number;
  isReached(): boolean;
  signal: AbortSignal;
}

const pause = (ms: number, { signal }: Limit) => sleep(ms, null, { signal }).catch(() => {});

/** The first experiment's final summary, or the reason for giving up. That cancels them all, so that they stop spending. */
async function waitFor(api: Api, paths: string[], limit: Limit): Promise<RunSummary | GateCheck> {
  let reportedAt = Date.now();

  for (let wait = 100; ; wait = Math.min(LONGEST_WAIT_MS, wait * 1.5)) {
    const summaries = await Promise.all(paths.map((path) => api.get<RunSummary>(`${path}/summary`)));
    const open = summaries.filter((summary) => openWork(summary) > 0);
    if (!open[0]) return summaries[0] as RunSummary;
    const { generation, grading, waiting } = open.find((summary) => summary.waiting) ?? open[0];
    if (waiting?.reason === "paused")
      return stopped(
        `The experiment is paused. ${waiting.message}`,
        "Put that right, and run the job again.",
      );

    if (limit.isReached()) {
      for (const path of paths) await api.post(`${path}/cancel`);
      const [why, next] = limit.signal.aborted
        ? ["The job was stopped", "Run the job again."]
        : [`It took more than ${plural(limit.minutes, "minute")}`, "Run it again with a longer --timeout."];
      return stopped(`${why}, so the experiment was cancelled. ${waiting?.message ?? ""}`, next);
    }
    if (Date.now() - reportedAt > REPORT_EVERY_MS) {
      reportedAt = Date.now();
      const done = generation.total - generation.queued - generation.invoking;
      note(
        `${formatCount(done)} of ${plural(generation.total, "attempt")}, ${formatCount(grading.graded)} of ${plural(grading.total, "score")}. ${waiting?.message ?? ""}`,
      );
    }
    await pause(wait, limit);
  }
}

/** Why an experiment that has ended gives no evidence, if it gives none. */
function checkEnding({ overallStatus, errorCode, items }: RunSummary): GateCheck | undefined {
  if (overallStatus === "cancelled") return stopped("The experiment was cancelled.", "Run the job again.");
  if (overallStatus !== "failed") return undefined;
  return stopped(
    `The experiment failed with ${errorCode}: ${failureName(items[0]?.errorCode ?? null).toLowerCase()}.`,
    "Its page has the errors. Put them right, and run the job again.",
  );
}

/** The publish gate uses the newest experiment, which may belong to another job with the same content. */
async function publishGateChecks(api: Api, path: string, limit: Limit): Promise<GateCheck[]> {
  for (;;) {
    const { checks } = await api.get<ReleaseRecord>(path);
    if (limit.isReached() || !checks.some(({ code }) => code === "running"))
      return checks.map(({ code = "no_evidence", ...check }) => ({
        code,
        ...check,
        sentence: `Publish gate: ${check.sentence}`,
      }));
    await pause(LONGEST_WAIT_MS, limit);
  }
}

async function caveatsOf(api: Api, path: string, summary: RunSummary): Promise<string[]> {
  const { stoppedEarly } = await api.get<ExperimentRecord>(path);
  return [
    ...(stoppedEarly ? [describeStop(stoppedEarly, true)] : []),
    ...truncationCaveats({ name: "The agent", expense: summary }),
  ];
}

interface Findings {
  checks: GateCheck[];
  link: string;
  comparison?: ComparisonRecord;
  /** Set only without a comparison, since a comparison has its own caveats. */
  caveats?: string[];
}

/** Waits for the experiment, and says what the gate finds. It is cancelled at the signal, or after `minutes`. */
export async function awaitFindings(
  { api, job, experiment: { id } }: StartedJob,
  minutes: number,
  signal: AbortSignal,
): Promise<Findings> {
  const { baseline, releasePath } = job;
  const path = `/evaluation/experiments/${id}`;
  const paths = job.group && baseline ? [path, `/evaluation/experiments/${baseline.id}`] : [path];
  const deadline = Date.now() + minutes * 60_000;
  const limit = { minutes, signal, isReached: () => signal.aborted || Date.now() > deadline };
  const only = (check: GateCheck): Findings => ({ checks: [check], link: api.link(id) });

  try {
    const summary = await waitFor(api, paths, limit);
    if ("code" in summary) return only(summary);
    const ending = checkEnding(summary);
    if (ending) return only(ending);

    const primary = summary.scores.find(({ name }) => name === job.gate.primaryName);
    const selectors = baseline && {
      baseline: baseline.id,
      primaryDefinitionId: primary?.definitionId,
      sourceKind: primary?.sourceKind,
      evaluatorId: primary?.evaluatorId,
      evaluatorVersion: primary?.evaluatorVersion,
    };
    return {
      comparison: selectors && (await api.get<ComparisonRecord>(`${path}/compare`, selectors)),
      caveats: baseline ? [] : await caveatsOf(api, path, summary),
      checks: [
        ...(await decide(api, job, id)),
        ...(releasePath ? await publishGateChecks(api, releasePath, limit) : []),
      ],
      link: selectors ? api.link(`${id}/compare`, selectors) : api.link(id),
    };
  } catch (error) {
    if (error instanceof AppError)
      return only(stopped(error.message, "Put that right, and run the job again."));
    throw error;
  }
}

export async function startJob(options: CiOptions) {
  const api = await connect(options.url);
  const job = await planJob(api, options);
  const about = { name: options.name, requestKey: options.requestKey ?? randomUUID() };
  const { experiments } = job.group
    ? await api.post<{ experiments: ExperimentRecord[] }>("/evaluation/groups", { ...job.group, ...about })
    : {
        experiments: [
          await api.post<ExperimentRecord>("/evaluation/experiments", { ...job.launch, ...about }),
        ],
      };

  // The idempotency key has matched the experiments of an earlier job that was stopped.
  for (const { id, overallStatus } of experiments)
    if (["cancelled", "paused"].includes(overallStatus))
      await api.post(`/evaluation/experiments/${id}/resume`);
  const baseline = job.group ? experiments[0] : job.baseline;
  return { api, job: { ...job, baseline }, experiment: experiments.at(-1) as ExperimentRecord };
}

type StartedJob = Awaited<ReturnType<typeof startJob>>;

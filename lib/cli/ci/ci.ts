import { randomUUID } from "node:crypto";
import { appendFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { ComparisonRecord } from "@/lib/core/api/comparison";
import { openWork, type ExperimentRecord, type RunSummary } from "@/lib/core/api/experiment";
import type { ReleaseRecord } from "@/lib/core/api/release";
import { failureName } from "@/lib/core/attempts";
import { AppError, invalid } from "@/lib/core/errors";
import { EXIT_CODES, gateOutcome, type GateCheck } from "@/lib/core/gate";
import { clip, formatCount, plural } from "@/lib/core/text";
import { connect, type Api } from "../api/client";
import { gateMarkdown } from "../gate-markdown";
import { writeReport } from "../reports";
import { shutdownSignal } from "../shutdown";
import { checkLine, GATE_SENTENCES, note, print, printable } from "../terminal";
import { asBadUsage } from "../usage";
import { decide } from "./decide";
import { planJob, type CiOptions, type Job } from "./plan-job";

const REPORT_EVERY_MS = 15_000;

/** The last summary, or else why the job gave up. An experiment that nobody waits for must not go on spending. */
async function waitFor(api: Api, path: string, minutes: number): Promise<RunSummary | string> {
  const deadline = Date.now() + minutes * 60_000;
  const interruption = shutdownSignal("Cancelling the experiment.");
  let reportedAt = Date.now();

  for (let wait = 100; ; wait = Math.min(2000, wait * 1.5)) {
    const summary = await api.get<RunSummary>(`${path}/summary`);
    const { generation, grading, waiting } = summary;
    if (openWork(summary) === 0) return summary;
    if (waiting?.reason === "paused") return `The experiment is paused. ${waiting.message}`;

    if (interruption.signal.aborted || Date.now() > deadline) {
      await api.post(`${path}/cancel`);
      const why = interruption.signal.aborted
        ? "The job was stopped"
        : `It took more than ${plural(minutes, "minute")}`;
      return `${why}, so the experiment was cancelled. ${waiting?.message ?? ""}`.trim();
    }
    if (Date.now() - reportedAt > REPORT_EVERY_MS) {
      reportedAt = Date.now();
      const done = generation.total - generation.queued - generation.invoking;
      note(
        `${formatCount(done)} of ${plural(generation.total, "attempt")}, ${formatCount(grading.graded)} of ${plural(grading.total, "score")}. ${waiting?.message ?? ""}`,
      );
    }
    await sleep(wait, null, { signal: interruption.signal }).catch(() => {});
  }
}

interface Findings {
  checks: GateCheck[];
  link: string;
  comparison?: ComparisonRecord;
}

async function evaluate(
  api: Api,
  options: CiOptions,
  { baseline, releasePath }: Job,
  { id, evaluators: [first] }: ExperimentRecord,
): Promise<Findings> {
  const path = `/evaluation/experiments/${id}`;
  const undecided = (sentence: string): Findings => ({
    checks: [{ outcome: "undecided", sentence }],
    link: api.link(id),
  });

  try {
    const summary = await waitFor(api, path, options.timeout);
    if (typeof summary === "string") return undecided(summary);
    if (summary.overallStatus === "cancelled") return undecided("The experiment was cancelled.");
    if (summary.overallStatus === "failed")
      return undecided(
        `The experiment failed with ${summary.errorCode}: ${failureName(summary.items[0]?.errorCode ?? null).toLowerCase()}.`,
      );

    const selectors = baseline && {
      baseline: baseline.id,
      primaryDefinitionId: process.env.MC_DEFINITION_ID || first?.definitionId,
      ...(first && {
        sourceKind: "judge",
        evaluatorId: first.evaluatorId,
        evaluatorVersion: first.evaluatorVersion,
      }),
    };
    const comparison = selectors && (await api.get<ComparisonRecord>(`${path}/compare`, selectors));
    const release = releasePath ? await api.get<ReleaseRecord>(releasePath) : undefined;
    return {
      comparison,
      checks: decide(options, { summary, comparison, baseline, release }),
      link: selectors ? api.link(`${id}/compare`, selectors) : api.link(id),
    };
  } catch (error) {
    if (error instanceof AppError) return undecided(error.message);
    throw error;
  }
}

async function append(file: string | undefined, text: string): Promise<void> {
  if (!file) return;
  await appendFile(file, text).catch((error: NodeJS.ErrnoException) =>
    Promise.reject(invalid(`${file} cannot be written (${error.code}).`)),
  );
}

async function start(options: CiOptions) {
  const api = await connect(options.url);
  const job = await planJob(api, options);
  const requestKey = options.requestKey ?? randomUUID();
  const experiment = await api.post<ExperimentRecord>("/evaluation/experiments", {
    ...job.launch,
    requestKey,
  });
  // The same key has found the experiment of a job that was stopped.
  if (["cancelled", "paused"].includes(experiment.overallStatus))
    await api.post(`/evaluation/experiments/${experiment.id}/resume`);
  return { api, job, experiment };
}

/** Gives the exit code. */
export async function ci(options: CiOptions): Promise<number> {
  writeReport("--markdown", options.markdown, "");
  const { api, job, experiment } = await start(options).catch(asBadUsage);
  note(
    `Started ${plural(experiment.caseCount * experiment.repetitions, "attempt")}: ${api.link(experiment.id)}`,
  );

  const { checks, link, comparison } = await evaluate(api, options, job, experiment);
  const outcome = gateOutcome(checks);
  const regressions =
    comparison?.rows.filter(({ verdict }) => verdict === "regression").map(({ caseId }) => caseId) ?? [];
  const notes = [
    ...(comparison?.summary.caveats ?? []),
    ...(regressions.length > 0
      ? [
          `${plural(regressions.length, "case")} regressed: ${clip(regressions.slice(0, 10).join(", "), 300)}${regressions.length > 10 ? " and more" : ""}`,
        ]
      : []),
  ];
  await print(
    [
      ...checks.map(checkLine),
      ...notes.map((text) => `     ${printable(text)}`),
      `${GATE_SENTENCES[outcome]}.`,
      link,
    ].join("\n"),
  );

  const markdown = gateMarkdown(checks, [comparison?.markdown], link);
  writeReport("--markdown", options.markdown, markdown);
  await append(process.env.GITHUB_STEP_SUMMARY, markdown);
  await append(process.env.GITHUB_OUTPUT, `link=${link}\noutcome=${outcome}\nexperiment=${experiment.id}\n`);
  return EXIT_CODES[outcome];
}

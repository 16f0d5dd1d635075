import { randomUUID } from "node:crypto";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { z } from "zod";
import { AppError, parseInput } from "@/lib/core/errors";
import { jobRequest, pollReply, type AttemptReport, type JobRequest } from "@/lib/core/suite/runner";
import { stringifyJson } from "@/lib/core/values/json";
import { clip } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import { note } from "@/lib/platform/terminal";
import { connect, type Api } from "../api/client";
import { stageBundle, stageFile } from "../api/send-bundle";
import { asBadUsage } from "../usage";
import { readOffer, type RunnerSettings, type SuiteOffer } from "./offer";
import { startJob, type RunningJob } from "./running-job";

const POLL_MS = 500;

const OFFER_EVERY_MS = 10_000;

async function sendCases(api: Api, { cases, offer: { suite } }: SuiteOffer): Promise<void> {
  const bundle = await stageBundle(api, {
    namespace: `connect ${suite}`,
    datasets: [{ key: "cases", name: suite, cases }],
  });
  const choices = { resolutions: { cases: "update" as const } };
  await bundle.commit(await bundle.preview(choices), choices).finally(() => bundle.abort().catch(() => {}));
}

/** Whatever the server asks for, only what was offered is run. */
function refusalOf({ offer }: SuiteOffer, { agent, caseId, base, review }: JobRequest): string | undefined {
  if (!offer.agents.some((offered) => offered.agent === agent))
    return "The runner does not offer this agent.";
  if (base !== undefined && !offer.refs.includes(base)) return "The runner does not offer this ref.";
  return caseId !== undefined && !review && !offer.caseIds.includes(caseId)
    ? "The runner does not offer this case."
    : undefined;
}

/** Offers a suite's local agents to the console. `serveJobs` then does what the console asks, until the signal. */
export async function offerSuite(
  { name: given, ...settings }: RunnerSettings & { name?: string },
  signal: AbortSignal,
) {
  let offered = await readOffer(settings, signal);
  const api = await connect(settings.url).catch(asBadUsage);
  const processKey = randomUUID();
  const name = given ?? `${offered.offer.suite} on ${os.hostname()}`.slice(0, 100);

  const sendOffer = ({ offer }: SuiteOffer) =>
    api.post<{ id: string }>("/runners", { name, processKey, ...offer });
  await sendCases(api, offered);
  const { id } = await sendOffer(offered);
  const path = `/runners/${id}`;

  /** If the suite cannot be read, as happens mid-edit, the last offer stays. */
  async function renewOffer() {
    const now = await readOffer(settings, signal).catch(() => offered);
    if (stringifyJson(now.cases) !== stringifyJson(offered.cases)) await sendCases(api, now);
    if (settingsHash(now.offer) !== settingsHash(offered.offer)) await sendOffer(now);
    offered = now;
  }

  async function endJob(
    jobId: string,
    { message, experimentIds, result }: Omit<NonNullable<RunningJob["ending"]>, "is">,
  ) {
    const bundleId = result && (await stageFile(api, gzipSync(result)));
    await api.post(`${path}/jobs/${jobId}/end`, {
      processKey,
      message: clip(message, 1900),
      experimentIds,
      bundleId,
    });
  }

  let job: RunningJob | undefined;
  let offeredAt = Date.now();
  const poll = (attempts: AttemptReport[] = []) =>
    api.post<z.output<typeof pollReply>>(`${path}/poll`, { processKey, jobId: job?.id, attempts });

  async function step() {
    if (job?.ending && !job.hasNews()) {
      await endJob(job.id, job.ending);
      job = undefined;
    } else if (job) {
      if ((await job.report(poll)).stop) job.stop();
    } else {
      if (Date.now() - offeredAt > OFFER_EVERY_MS) await renewOffer().finally(() => (offeredAt = Date.now()));
      const { job: next } = await poll();
      const refusal = next && refusalOf(offered, parseInput(jobRequest, next.request));
      if (next && refusal) await endJob(next.id, { message: refusal });
      else if (next) job = startJob(next.id, { ...settings, request: next.request });
      if (signal.aborted) job?.stop();
    }
  }

  async function serveJobs() {
    signal.addEventListener("abort", () => job?.stop());
    while (!signal.aborted || job) {
      await step().catch((error: unknown) => {
        // A job keeps running while the server is unreachable.
        if (
          !(error instanceof AppError) ||
          !["unavailable", "revision_conflict"].includes(error.code) ||
          signal.aborted
        )
          throw error;
        note(`${error.message} Trying again.`);
      });
      if (!job?.hasNews()) await sleep(job ? POLL_MS / 2 : POLL_MS);
    }
    await api.post(`${path}/leave`, { processKey });
  }

  return {
    agents: offered.offer.agents.map(({ agent }) => agent),
    link: api.link(id, {}, "runners"),
    serveJobs,
  };
}

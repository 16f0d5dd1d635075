import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/core/errors";
import type { RunSummary } from "@/lib/core/experiment/api";
import { note } from "@/lib/platform/terminal";
import type { Api } from "./client";

/** Waits for the summary, since another job may be regrading the experiment. It does not wait for a running agent. */
async function summaryOnceGraded(api: Api, path: string): Promise<RunSummary> {
  for (let wait = 100; ; wait = Math.min(2000, wait * 1.5)) {
    const summary = await api.get<RunSummary>(`${path}/summary`);
    const isGenerating = summary.generation.queued + summary.generation.invoking > 0;
    const isMoving = ["queued", "running"].includes(summary.overallStatus);
    if (!isMoving || summary.waiting || isGenerating) return summary;
    await sleep(wait);
  }
}

/**
 * Has the server regrade an experiment that earlier rules graded, if that is free, and waits for it. If the server
 * cannot, the gate says what to do.
 */
export async function updateGrading(api: Api, experimentId: string): Promise<void> {
  const path = `/evaluation/experiments/${experimentId}`;
  const { scores } = await summaryOnceGraded(api, path);
  if (scores.every(({ earlierRules }) => earlierRules === undefined)) return;

  try {
    const { passIds } = await api.post<{ passIds: string[] }>(`${path}/update-grading`);
    if (passIds.length === 0) return;
    note(`Grading ${api.link(experimentId)} again by today's rules, at no cost.`);
    await summaryOnceGraded(api, path);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    note(`${api.link(experimentId)} could not be graded again by today's rules. ${error.message}`);
  }
}

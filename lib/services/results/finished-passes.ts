import type { Db } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { describeExperiment } from "./describe-experiment";

/** The experiment without its unfinished later passes, which count in a comparison only once they are done. */
export async function withFinishedPasses(db: Db, whole: PlannedExperiment) {
  if (whole.finishedAt) return { experiment: whole, isMoving: false, unfinished: [] };

  const unfinished: PlannedExperiment["series"] = [];
  for (const series of whole.series) {
    const where = { seriesId: series.id, status: { in: ["pending" as const, "executing" as const] } };
    if (series.pass && (!series.pass.isPrepared || (await db.score.findFirst({ where }))))
      unfinished.push(series);
  }

  const { moving, progress } = await describeExperiment(db, whole);
  const later = unfinished.filter(({ pass }) => pass?.isLater);
  const isOnlyLater =
    later.length > 0 &&
    later.length === unfinished.length &&
    progress.generation.queued + progress.generation.invoking === 0;
  return {
    experiment: { ...whole, series: whole.series.filter((series) => !later.includes(series)) },
    isMoving: moving && !isOnlyLater,
    unfinished: later.flatMap(({ pass }) => pass?.evaluatorVersion ?? []),
  };
}

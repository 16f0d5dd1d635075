import type { AttemptStatus } from "@/lib/core/attempts";
import { cellOf } from "@/lib/core/stats/cells";
import type { Attempt, Db, Score } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "./find-experiment";
import { describeSeries } from "./series";

/** An attempt's score in each of the experiment's series. The cell is null where the series does not cover it. */
export function scoresIn(
  { series }: PlannedExperiment,
  status: AttemptStatus,
  scores: (Omit<Score, "comment"> & Partial<Score>)[],
) {
  return series.map(({ id, source }) => {
    const score = scores.find(({ seriesId }) => seriesId === id);

    return {
      cell: cellOf(source, status, score),
      choice: score?.choice ?? null,
      comment: score?.comment ?? null,
    };
  });
}

/** An attempt's place in each series that covers it. */
export async function scoresOf(db: Db, experiment: PlannedExperiment, { status }: Attempt, scores: Score[]) {
  const series = await describeSeries(db, experiment);
  return scoresIn(experiment, status, scores).flatMap(({ cell, ...score }, index) => {
    const info = series[index];
    return info && cell !== null ? [{ ...info, ...score, cell }] : [];
  });
}

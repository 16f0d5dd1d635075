import sql from "sql-template-tag";
import type { Arm, SeriesInfo } from "@/lib/core/compare/arm";
import { correctedFigure, type CorrectedFigure } from "@/lib/core/compare/corrected";
import { summarizeSeries, type SeriesSummary } from "@/lib/core/compare/series-summary";
import { isGivenLater } from "@/lib/core/gate/evidence";
import { cellOf, type Cell, type Ending, type StoredScore } from "@/lib/core/stats/cells";
import type { Db, Series } from "@/lib/platform/database/client";
import { progressOf } from "../experiments/early-stops";
import { hiddenLabelsOf, type PlannedExperiment } from "../experiments/find-experiment";
import { query } from "../query";
import { describeSeries } from "../scores/series";
import { caseBatches, ENDING_SQL, packBatches, readCases, readPack, type StoredArmCase } from "./arm-cases";
import { machineSeries, storedDigest } from "./digest";

export type StoredArm = Arm<StoredArmCase>;

/** A series' cells by attempt id, read from its scores. An attempt outside a review's sample has none. */
async function liveCells(db: Db, { id: seriesId, source }: Series): Promise<Map<string, Cell | null>> {
  const scores = await query<StoredScore & { attemptId: string; attempt: Ending }>(
    db,
    sql`
    SELECT s."attemptId", ${ENDING_SQL} AS attempt, s.status::text, s.number, s.ratings
    FROM "Score" s JOIN "Attempt" a ON a.id = s."attemptId" WHERE s."seriesId" = ${seriesId}::uuid`,
  );
  return new Map(
    scores.map(({ attemptId, attempt, ...score }) => [attemptId, cellOf(source, attempt, score)]),
  );
}

/** Returns a function that turns cases with cells for `seriesIds` into cases with cells for all the experiment's series. */
async function cellAligner(db: Db, experiment: PlannedExperiment, seriesIds: string[]) {
  const readers: ((item: StoredArmCase) => Cell[])[] = [];
  for (const series of experiment.series) {
    const live = isGivenLater(series) && (await liveCells(db, series));
    for (const id of hiddenLabelsOf(experiment, series)?.attemptIds ?? [])
      if (live && id && live.has(id)) live.set(id, "missing");
    const index = seriesIds.indexOf(series.id);
    const absent = series.isPosted ? "missing" : null;
    readers.push(({ attemptIds, cells }) =>
      live
        ? attemptIds.map((id) => live.get(id) ?? absent).filter((cell) => cell !== null)
        : (cells[index] ?? []),
    );
  }
  const isAsStored = experiment.series.map(({ id }) => id).join() === seriesIds.join();
  return (cases: readonly StoredArmCase[]) =>
    isAsStored ? cases : cases.map((item) => ({ ...item, cells: readers.map((read) => read(item)) }));
}

/** Every score of an experiment, and none of its text. */
export async function loadArm(db: Db, experiment: PlannedExperiment): Promise<StoredArm> {
  const pack = storedDigest(experiment)?.pack;
  const packed = pack && (await readPack(db, experiment.id, pack));
  const seriesIds = packed ? pack.seriesIds : machineSeries(experiment).map(({ id }) => id);
  const cases = packed ?? (await readCases(db, experiment.id, seriesIds));
  const complete = await cellAligner(db, experiment, seriesIds);
  return {
    series: await describeSeries(db, experiment),
    cases: complete(cases),
    earlyStop: progressOf(experiment.earlyStop),
  };
}

/** The cases of `loadArm`, a few thousand at a time. */
export async function* armBatches(db: Db, experiment: PlannedExperiment) {
  const pack = storedDigest(experiment)?.pack;
  const seriesIds = pack?.seriesIds ?? machineSeries(experiment).map(({ id }) => id);
  const complete = await cellAligner(db, experiment, seriesIds);
  for await (const cases of pack
    ? packBatches(db, experiment.id, pack)
    : caseBatches(db, experiment.id, seriesIds))
    yield complete(cases);
}

const described = (info: SeriesInfo, summary: SeriesSummary, corrected: CorrectedFigure | null = null) => ({
  ...info,
  ...summary,
  reliability: info.isPairwise ? null : summary.reliability,
  corrected,
});

export function summarizeArm(arm: Arm) {
  return arm.series.map((info, index) =>
    described(info, summarizeSeries(arm.cases, index, info.definition), correctedFigure(arm, info)),
  );
}

/** Each series' summary. No case is read if the digest has every series. */
export async function loadSummaries(db: Db, experiment: PlannedExperiment) {
  const { summaries = {} } = storedDigest(experiment) ?? {};
  const kept = experiment.series.flatMap(({ id }) => summaries[id] ?? []);
  if (kept.length < experiment.series.length) return summarizeArm(await loadArm(db, experiment));
  return (await describeSeries(db, experiment)).map((info, index) =>
    described(info, kept[index] as SeriesSummary),
  );
}

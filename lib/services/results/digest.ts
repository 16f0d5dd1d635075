import { summarizeSeries, type SeriesSummary } from "@/lib/core/compare/series-summary";
import type { Progress } from "@/lib/core/experiment/status";
import { isGivenLater } from "@/lib/core/gate/evidence";
import type { Summary } from "@/lib/core/stats/summarize";
import type { Db, Experiment } from "@/lib/platform/database/client";
import { cached } from "../cached-counts";
import { plainDefinition } from "../evaluators/definitions";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { readCases, writePack, type Pack } from "./arm-cases";
import { costsOf, type Costs } from "./costs";
import { countProgress } from "./progress";

/** The part of each series' summary that a list shows, by series id. */
export type ListFigures = Record<string, Pick<Summary, "figure" | "interval" | "coverage">>;

/** What is stored when an experiment finishes, so that neither a list nor a comparison need read every attempt. */
interface Digest {
  progress: Progress;
  /** By series id. The earliest stored digests have `figures` instead. */
  summaries?: Record<string, SeriesSummary>;
  figures?: ListFigures;
  costs?: Costs;
  pack?: Pack;
}

export function machineSeries({ series }: PlannedExperiment) {
  return series.filter((item) => !isGivenLater(item));
}

export async function writeDigest(db: Db, experiment: PlannedExperiment): Promise<Digest> {
  const series = machineSeries(experiment);
  const seriesIds = series.map(({ id }) => id);
  const cases = await readCases(db, experiment.id, seriesIds);

  const summaries = series.map(
    ({ id, definition }, index) => [id, summarizeSeries(cases, index, plainDefinition(definition))] as const,
  );
  return {
    progress: await countProgress(db, experiment),
    summaries: Object.fromEntries(summaries),
    costs: await costsOf(db, experiment),
    pack: await writePack(db, experiment, seriesIds, cases),
  };
}

export function storedDigest({ digest }: Pick<Experiment, "digest">): Digest | null {
  return digest === null ? null : (JSON.parse(digest) as Digest);
}

export async function readProgress(db: Db, experiment: PlannedExperiment): Promise<Progress> {
  const stored = storedDigest(experiment)?.progress;
  return stored ?? cached("progress", experiment, () => countProgress(db, experiment));
}

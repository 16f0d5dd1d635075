import sql from "sql-template-tag";
import type { ComparisonQuery } from "@/lib/core/compare/schema";
import { defaultPrimary, selectSeries, withPasses } from "@/lib/core/compare/selection";
import { invalid } from "@/lib/core/errors";
import { cellOf, type Ending, type StoredScore } from "@/lib/core/stats/cells";
import { areDistinct } from "@/lib/core/values/schemas";
import { listOf } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { armNames } from "../experiments/arm-names";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { findExperimentToShow } from "../labels/hidden-labels";
import { query } from "../query";
import { ENDING_SQL } from "../results/arm-cases";
import { withFinishedPasses } from "../results/finished-passes";
import { loadArm, type StoredArm } from "../results/load-arm";
import { seriesKey } from "../scores/series";
import { found, type Context } from "../use-case";
import { shareOutputs } from "./own-copy";

export interface LoadedArm {
  name: string;
  experiment: PlannedExperiment;
  evidence: StoredArm;
}

/** Finds the arms, the baseline first, and refuses experiments whose cases could not pair. */
export async function findArms(context: Context, { baselineId, candidateIds }: ComparisonQuery) {
  const ids = [baselineId, ...candidateIds];
  const experiments = await Promise.all(ids.map((id) => findExperimentToShow(context, id)));
  if (!areDistinct(ids)) throw invalid("Choose each experiment once.");

  const datasets = [...new Set(experiments.map(({ dataset }) => dataset.name))];
  if (datasets.length > 1)
    throw invalid(
      `These experiments ran on different datasets, ${listOf(datasets)}, so their cases do not pair. Run the agents on one dataset.`,
    );

  const names = armNames(experiments);
  for (const [index, candidate] of experiments.entries()) {
    if (index === 0 || !(await shareOutputs(context.db, found(experiments[0], "experiment"), candidate)))
      continue;
    throw invalid(
      `${names[index]} and ${names[0]} have the very same outputs, which were reused, so comparing them says nothing. Choose another baseline, or run the agent again without reuse.`,
    );
  }

  return Promise.all(
    experiments.map(async (whole, index) => ({
      name: names[index] ?? "",
      whole,
      ...(await withFinishedPasses(context.db, whole)),
    })),
  );
}

type FoundArms = Awaited<ReturnType<typeof findArms>>;

/** A pairwise judge's verdicts are stored with one experiment. This derives the other experiment's side of them. */
async function addMirroredSeries(db: Db, from: LoadedArm, to: LoadedArm): Promise<void> {
  for (const [index, { id: seriesId, pass }] of from.experiment.series.entries()) {
    const info = from.evidence.series[index];
    if (!info || pass?.baselineId !== to.experiment.id) continue;

    const attempts = await query<StoredScore & { id: string; attempt: Ending }>(
      db,
      sql`
      SELECT a.id, ${ENDING_SQL} AS attempt, s.status::text, (s.choice = 'A')::int AS number, s.ratings
      FROM "Attempt" a LEFT JOIN "Score" s ON s."seriesId" = ${seriesId}::uuid AND s."otherAttemptId" = a.id
      WHERE a."experimentId" = ${to.experiment.id}::uuid`,
    );
    const cells = new Map(attempts.map(({ id, attempt, ...score }) => [id, cellOf("judge", attempt, score)]));

    to.evidence.series.push(info);
    to.evidence.cases = to.evidence.cases.map((item) => ({
      ...item,
      cells: [...item.cells, item.attemptIds.map((id) => cells.get(id) ?? "missing")],
    }));
  }
}

/** The arms' evidence, as the query selects it. */
export async function loadComparison(db: Db, arms: FoundArms, query: ComparisonQuery) {
  const whole = await Promise.all(
    arms.map(async (arm) => ({ ...arm, evidence: await loadArm(db, arm.experiment) })),
  );
  const [first, ...others] = whole;
  for (const other of others) {
    await addMirroredSeries(db, found(first, "experiment"), other);
    await addMirroredSeries(db, other, found(first, "experiment"));
  }

  const all = whole.map((arm) => ({
    ...arm,
    everySeries: arm.evidence.series,
    evidence: withPasses(arm.evidence, query.passIds),
  }));
  const baseline = found(all[0], "experiment");
  const candidate = found(all[1], "experiment");
  const candidates = all.slice(1);

  const usable = all.flatMap(({ everySeries }) =>
    everySeries.flatMap(({ evaluator }) => evaluator?.passId ?? []),
  );
  const gone = {
    id: { in: query.passIds, notIn: usable },
    series: { experimentId: { in: all.map(({ experiment }) => experiment.id) } },
  };
  if (query.passIds.length > 0 && (await db.gradingPass.findFirst({ where: gone })))
    throw invalid("A grading pass that was asked for has been archived, or is not done.", "primary");

  const offered = [...candidates, baseline].flatMap(({ evidence }) => evidence.series);
  const selector = Object.values(query.select ?? {}).some((value) => value !== undefined) && query.select;
  const primary =
    query.primary !== undefined
      ? (offered.find(({ key }) => key === query.primary) ??
        // A link may date from before its evaluator's rules changed.
        offered.find(
          ({ evaluator }) => evaluator && seriesKey("judge", evaluator.versionId) === query.primary,
        ))
      : selector
        ? selectSeries(baseline.evidence, candidate.evidence, selector)
        : defaultPrimary(baseline.evidence, candidate.evidence);
  if ((query.primary !== undefined || selector) && !primary)
    throw invalid(
      "None of these experiments has the score or evaluator version that was asked for. Its pass or review may have been archived.",
      "primary",
    );

  const focus = candidates.find(({ experiment }) => experiment.id === query.focusId) ?? candidate;
  return { all, baseline, candidates, focus, primary };
}

export type LoadedComparison = Awaited<ReturnType<typeof loadComparison>>;

/** The grading pass that gave an arm the primary score, if one did. */
export function primaryPassId({ primary }: LoadedComparison, { evidence }: LoadedArm): string | undefined {
  return evidence.series.find(({ key }) => key === primary?.key)?.evaluator?.passId;
}

/** Loads a comparison only once its arms have stopped, so that no tab shows what the verdict withholds. */
export async function loadStopped(context: Context, query: ComparisonQuery): Promise<LoadedComparison> {
  const arms = await findArms(context, query);
  const running = arms.find(({ isMoving }) => isMoving);
  if (running) throw invalid(`${running.name} is still running.`);
  return loadComparison(context.db, arms, query);
}

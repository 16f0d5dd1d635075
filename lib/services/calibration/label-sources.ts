import { canCheck } from "@/lib/core/calibration";
import type { Field } from "@/lib/core/review/label";
import { ENOUGH_LABELS, type Definition } from "@/lib/core/scores";
import type { Db, EvaluatorVersion, Review } from "@/lib/platform/database/client";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { evaluatorConfigOf } from "../evaluators/versions";

/** A pass of the version, and one review's question about the same outputs. */
export interface LabelSource {
  seriesId: string;
  humanSeriesId: string;
  review: Review;
  field: Field;
  /** For a pair: the review has as its A what the pass has as its B. */
  isFlipped: boolean;
}

/** Of every question that could check the version, whatever its name. A filter's sample says nothing of the rest. */
export async function labelSources(
  db: Db,
  versionId: string,
  definition: Definition,
): Promise<LabelSource[]> {
  const review = { archivedAt: null, scenarioCount: { gt: 0 }, sampling: { not: "filter" as const } };
  const passes = { pass: { evaluatorVersionId: versionId, archivedAt: null } };
  const humanSeries = await db.series.findMany({
    where: { review, experiment: { series: { some: passes } } },
    include: {
      review: true,
      definition: true,
      experiment: {
        select: { series: { where: passes, include: { pass: true }, orderBy: { position: "asc" } } },
      },
    },
    orderBy: { id: "asc" },
  });

  return humanSeries.flatMap(({ id: humanSeriesId, experimentId, review, experiment, definition: asked }) => {
    const field = { id: asked.id, ...plainDefinition(asked) };
    if (!review || !canCheck(definition, field)) return [];

    const isFlipped = review.otherExperimentId !== null && review.experimentId === experimentId;
    const against = review.otherExperimentId && (isFlipped ? review.otherExperimentId : review.experimentId);
    return experiment.series
      .filter(({ pass }) => pass?.baselineId === against)
      .map(({ id: seriesId }) => ({ seriesId, humanSeriesId, review, field, isFlipped }));
  });
}

/** A pair has only one question. Any other must be the one that the evaluator is checked against. */
export function answering(sources: LabelSource[], question: string): LabelSource[] {
  return sources.filter(
    ({ review, field }) => review.otherExperimentId || field.name.toLowerCase() === question.toLowerCase(),
  );
}

/** For each judge among the versions: on how many outputs people have checked it, counted up to enough. */
export async function checksOf(db: Db, versions: EvaluatorVersion[]): Promise<Map<string, number>> {
  const checks = new Map<string, number>();
  for (const { id, teamId } of versions.filter((version) => evaluatorConfigOf(version).kind === "judge")) {
    const { evaluator, definition } = await findEvaluatorVersion(db, teamId, id);
    const attemptIds = new Set<string>();

    for (const { seriesId, humanSeriesId } of answering(
      await labelSources(db, id, plainDefinition(definition)),
      evaluator.question,
    )) {
      if (attemptIds.size >= ENOUGH_LABELS) break;
      const labelled = await db.score.findMany({
        where: {
          seriesId: humanSeriesId,
          status: "graded",
          attempt: { scores: { some: { seriesId, status: "graded" } } },
        },
        select: { attemptId: true },
        take: ENOUGH_LABELS,
      });
      for (const { attemptId } of labelled) attemptIds.add(attemptId);
    }
    checks.set(id, Math.min(ENOUGH_LABELS, attemptIds.size));
  }
  return checks;
}

import { canCheck } from "@/lib/core/evaluator/calibration";
import type { Field } from "@/lib/core/review/label";
import { LABEL_COLUMNS } from "@/lib/core/review/scenario";
import type { Definition } from "@/lib/core/score/scores";
import { columnKey } from "@/lib/core/values/text";
import type { Db, Prisma, Review } from "@/lib/platform/database/client";
import { plainDefinition } from "../definitions";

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
  const where = { pass: { evaluatorVersionId: versionId, archivedAt: null } };
  // The first verdict counts, but one by today's rules comes before any by earlier ones.
  const orderBy: Prisma.SeriesOrderByWithRelationInput[] = [{ pass: { rules: "desc" } }, { position: "asc" }];
  const passes = { where, include: { pass: true }, orderBy };
  const ofTraces = await db.series.findMany({ ...passes, where: { ...where, experimentId: null } });
  const gradedTrace = { scores: { some: { seriesId: { in: ofTraces.map(({ id }) => id) } } } };

  const humanSeries = await db.series.findMany({
    where: {
      review,
      OR: [
        { experiment: { series: { some: where } } },
        { experimentId: null, scores: { some: { trace: gradedTrace } } },
      ],
    },
    include: { review: true, definition: true, experiment: { select: { series: passes } } },
    orderBy: { id: "asc" },
  });

  return humanSeries.flatMap(({ id: humanSeriesId, experimentId, review, experiment, definition: asked }) => {
    const field = { id: asked.id, ...plainDefinition(asked) };
    if (!review || !canCheck(definition, field)) return [];

    const isFlipped = review.otherExperimentId !== null && review.experimentId === experimentId;
    const against = review.otherExperimentId && (isFlipped ? review.otherExperimentId : review.experimentId);
    return (experiment?.series ?? ofTraces)
      .filter(({ pass }) => pass?.baselineId === against)
      .map(({ id: seriesId }) => ({ seriesId, humanSeriesId, review, field, isFlipped }));
  });
}

/** An evaluator may have a name that no question can, such as "Kind". */
export function questionNameFor(question: string): string {
  return LABEL_COLUMNS.some((column) => columnKey(column) === columnKey(question))
    ? `${question}?`
    : question;
}

/** A pair has only one question. Any other must be the one that the evaluator is checked against. */
export function sourcesForQuestion(sources: LabelSource[], question: string): LabelSource[] {
  return sources.filter(
    ({ review, field }) =>
      review.otherExperimentId || field.name.toLowerCase() === questionNameFor(question).toLowerCase(),
  );
}

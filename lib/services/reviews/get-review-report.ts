import { z } from "zod";
import { compareArms } from "@/lib/core/compare/compare-arms";
import { reportOn } from "@/lib/core/review/report";
import { standingOf } from "@/lib/core/review/standing";
import { id } from "@/lib/core/values/schemas";
import { armNames } from "../experiments/arm-names";
import { findExperimentToShow, hiddenFrom } from "../labels/hidden-labels";
import { labelHistories } from "../labels/histories";
import { loadArm, summarizeArm } from "../results/load-arm";
import { useCase, type Context } from "../use-case";
import { findReview, type OpenedReview } from "./find-review";
import { reviewProgress } from "./progress";
import { movedAgent } from "./run/moved-agent";
import { trafficResults } from "./traffic-results";

/** A blind reviewer gets only the progress. */
export const getReviewReport = useCase({
  permission: "review.read",
  input: z.strictObject({ reviewId: id }),
  async run({ reviewId }, context) {
    const { db, userId } = context;
    const review = await findReview(context, reviewId);
    const progress = await reviewProgress(db, review);
    const mine = await db.scenario.count({
      where: { reviewId, labels: { some: { kind: "rating", rater: { userId } } } },
    });

    return {
      progress: { ...progress, mine },
      labels: review.seesOthers ? await labelsOf(context, review) : null,
      results: context.can("evaluation.read") ? await resultsOf(context, review) : null,
      traffic:
        context.can("evaluation.read") && !review.experimentId ? await trafficResults(context, review) : null,
      moved:
        context.can("review.manage") && context.can("evaluation.read") ? await movedAgent(db, review) : null,
    };
  },
});

async function labelsOf(context: Context, { id: reviewId, fields }: OpenedReview) {
  const { db } = context;
  const shown = { reviewId, NOT: hiddenFrom(context) };
  const histories = await labelHistories(db, { reviewId, scenario: shown });
  const cases = await db.$queryRaw<{ id: string; caseKey: string }[]>`
    SELECT s.id, coalesce(a."revisionId"::text, 'session ' || t."sessionId", t.id::text) AS "caseKey"
    FROM "Scenario" s LEFT JOIN "Attempt" a ON a.id = s."attemptId" LEFT JOIN "ProductionTrace" t ON t.id = s."traceId"
    WHERE s."reviewId" = ${reviewId}::uuid AND (s."labelCount" > 0 OR s.settled)`;
  const standings = cases.map(({ id, caseKey }) => ({ caseKey, ...standingOf(histories.get(id) ?? []) }));
  const ratings = standings.flatMap((standing) => standing.ratings);
  const raters = await db.rater.findMany({
    where: {
      OR: [
        { reviews: { some: { reviewId } } },
        { id: { in: [...new Set(ratings.map(({ raterId }) => raterId))] } },
      ],
    },
    orderBy: [{ name: "asc" }, { id: "asc" }],
  });

  return {
    disputed: await db.scenario.count({ where: { ...shown, disputed: true, settled: false } }),
    settled: await db.scenario.count({ where: { ...shown, settled: true } }),
    cannotJudge: ratings.filter(({ content }) => content.cannotJudge).length,
    fields: fields.filter(({ type }) => type !== "text").map((field) => reportOn(field, standings)),
    raters: raters.map(({ id, name, userId }) => ({
      id,
      name,
      userId,
      count: ratings.filter(({ raterId }) => raterId === id).length,
    })),
  };
}

/** What the labels say of the agents. A review of production traces has none. */
async function resultsOf(context: Context, review: OpenedReview) {
  const { experimentId, otherExperimentId, sampling, samplingNote } = review;
  if (!experimentId) return null;

  const load = async (experimentId: string) => {
    const experiment = await findExperimentToShow(context, experimentId);
    const series = experiment.series.filter(({ reviewId }) => reviewId === review.id);
    return { experiment, arm: await loadArm(context.db, { ...experiment, series }) };
  };
  const first = await load(experimentId);
  const second = otherExperimentId ? await load(otherExperimentId) : null;
  const earlier = await Promise.all((await earlierExperimentIds(context, review)).map(load));
  const { dataset } = first.experiment;
  const [baseline = "", candidate = ""] = armNames(
    [first, ...(second ? [second] : earlier)].map(({ experiment }) => experiment),
  );

  return {
    experimentId,
    otherExperimentId,
    sampling,
    samplingNote,
    datasetName: dataset.name,
    /** In a review of both sides: the baseline and the candidate. */
    comparedIds: review.isOfBothSides
      ? [experimentId, ...earlier.map(({ experiment }) => experiment.id)]
      : null,
    names: { baseline, candidate },
    series: second ? [] : summarizeArm(first.arm),
    preference: (second && compareArms(first.arm, second.arm).series[0]) ?? null,
    earlier: earlier.map(({ experiment: { id, snapshot }, arm }) => ({
      experimentId: id,
      name: `${snapshot.agent.name} #${snapshot.number}`,
      series: summarizeArm(arm),
    })),
  };
}

/** The other experiments with outputs in the review: its second side, or those from before it was carried on. */
async function earlierExperimentIds({ db }: Context, { id, experimentId }: OpenedReview): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT a."experimentId" AS id FROM "Scenario" s JOIN "Attempt" a ON a.id = s."attemptId"
    WHERE s."reviewId" = ${id}::uuid AND a."experimentId" <> ${experimentId}::uuid ORDER BY 1 DESC`;
  return rows.map((row) => row.id);
}

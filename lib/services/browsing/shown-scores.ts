import { cellOf } from "@/lib/core/stats/cells";
import { hiddenFrom } from "../labels/hidden-labels";
import { traceSeries } from "../traces/trace-series";
import type { Context } from "../use-case";

export type ShownScore = Awaited<ReturnType<typeof shownScores>>[number];

/** The traces' scores, in the order of their series. A label that a blind review keeps from the caller is pending. */
export async function shownScores(context: Context, traceIds: string[]) {
  const { db, teamId } = context;
  const scores = await db.score.findMany({ where: { traceId: { in: traceIds } } });
  if (scores.length === 0) return [];

  const allSeries = await traceSeries(db, teamId, [...new Set(scores.map(({ seriesId }) => seriesId))]);
  const reviewIds = allSeries.flatMap(({ reviewId }) => reviewId ?? []);
  const hidden = await db.scenario.findMany({
    where: { reviewId: { in: reviewIds }, traceId: { in: traceIds }, ...hiddenFrom(context) },
    select: { reviewId: true, traceId: true },
  });

  return allSeries.flatMap(({ id: seriesId, ...series }) =>
    scores
      .filter((score) => score.seriesId === seriesId)
      .map(({ traceId, ...stored }) => {
        const isHidden = hidden.some((one) => one.reviewId === series.reviewId && one.traceId === traceId);
        const { status, number, ratings, choice, comment } = isHidden ? NOT_GIVEN : stored;
        return {
          traceId,
          seriesId,
          ...series,
          isHidden,
          number,
          choice,
          comment,
          status: status === "executing" ? "pending" : status,
          cell: cellOf(series.source, "succeeded", { status, number, ratings }) ?? "missing",
        };
      }),
  );
}

const NOT_GIVEN = { status: "pending", number: null, ratings: null, choice: null, comment: null } as const;

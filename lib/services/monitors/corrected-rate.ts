import { ENOUGH_LABELS } from "@/lib/core/evaluator/judge-check";
import { unitRates, type Tally } from "@/lib/core/monitor/tally";
import { passes } from "@/lib/core/score/scores";
import { ALPHA } from "@/lib/core/stats/alpha";
import { correctedMean } from "@/lib/core/stats/corrected";
import { clamp, clipInterval } from "@/lib/core/stats/intervals";
import { mean } from "@/lib/core/stats/moments";
import { labelledOutputs } from "../evaluators/agreement/labelled-outputs";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { hiddenFrom } from "../labels/hidden-labels";
import { NEWEST_FIRST } from "../lists";
import type { Context } from "../use-case";
import type { PlannedMonitor } from "./find-monitor";

/**
 * A judge's pass rate over a period, corrected by the newest sample of its traces that has enough labels within it.
 * A sample says nothing of later traffic, so the figure is of the traces up to the hour in which it was drawn.
 */
export async function correctedRate(
  context: Context,
  { id: seriesId, pass }: PlannedMonitor["series"][number],
  tallies: (Tally & { start: number })[],
  from: number,
) {
  const { db, teamId } = context;
  const samples = await db.review.findMany({
    where: { teamId, sampledPassId: pass.id, archivedAt: null, createdAt: { gte: new Date(from) } },
    orderBy: NEWEST_FIRST,
  });

  if (samples.length === 0) return null;

  const version = await findEvaluatorVersion(db, teamId, pass.evaluatorVersionId);
  const definition = plainDefinition(version.definition);
  for (const { id: reviewId, createdAt: until } of samples) {
    const labelled = await labelledOutputs(db, version, {
      reviewIds: [reviewId],
      hidden: hiddenFrom(context),
    });
    const people = new Map(labelled.map(({ traceId, people }) => [traceId, people]));
    const scores = await db.score.findMany({
      where: {
        seriesId,
        status: "graded",
        trace: { startedAt: { gte: new Date(from) }, scenarios: { some: { reviewId } } },
      },
      select: { traceId: true, number: true },
    });
    const sample = scores.flatMap(({ traceId, number }) => {
      const answer = people.get(traceId);
      if (answer === undefined) return [];
      const isPass =
        definition.options?.some((option) => option.label === answer && option.passes) ?? answer === "Pass";
      return { judge: Number(passes(number ?? 0, definition)), people: Number(isPass) };
    });
    const all = unitRates(
      tallies.filter(({ start }) => start <= until.getTime()),
      seriesId,
    );
    if (Math.min(sample.length, all.length) < ENOUGH_LABELS) continue;

    const { estimate, interval } = correctedMean(sample, ALPHA, all);
    return {
      figure: clamp(estimate, [0, 1]),
      interval: clipInterval(interval, [0, 1]),
      /** The judge's own rate for the same traces. */
      judge: mean(all),
      labelled: sample.length,
      reviewId,
      until,
    };
  }
  return null;
}

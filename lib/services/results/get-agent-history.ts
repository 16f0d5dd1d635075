import { z } from "zod";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import { usesEarlierRules } from "@/lib/core/compare/earlier-rules";
import { isSameGrading } from "@/lib/core/compare/selection";
import { id } from "@/lib/core/values/schemas";
import type { Prisma } from "@/lib/platform/database/client";
import { findAgent } from "../agents/find-agent";
import { findDataset } from "../datasets/find-dataset";
import { WITH_PLAN } from "../experiments/find-experiment";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { describeExperiments } from "./describe-experiment";

/** How many of the agent's latest experiments are looked at. */
const MOST = 200;

function describeScore(score: SeriesInfo): string {
  const { evaluator, definition, review } = score;
  if (!evaluator) return review ? `${definition.name}, by people,` : definition.name;
  return `${evaluator.name}, version ${evaluator.version}${usesEarlierRules(score) ? " by earlier rules" : ""},`;
}

/** The data for one chart: an agent's figures on one series, over one dataset or slice. */
export const getAgentHistory = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ agentId: id, track: z.string().max(300).optional() }),
  async run({ agentId, track: wanted }, context) {
    const { db, teamId } = context;
    await findAgent(db, teamId, agentId);
    // A review's own experiment may never finish, but has human scores all the same.
    const OR = [{ finishedAt: { not: null } }, { mode: "on_demand" as const }];
    const where = { teamId, archivedAt: null, OR };
    const pointsOf = async (filter: Prisma.ExperimentWhereInput) => {
      const experiments = await db.experiment.findMany({
        where: { ...where, ...filter },
        include: WITH_PLAN,
        orderBy: NEWEST_FIRST,
        take: MOST,
      });
      return (await describeExperiments(context, experiments)).flatMap(
        ({ id, agent, dataset, slice, caseCount, createdAt, scores }) =>
          scores.map((score) => ({
            id,
            agent,
            dataset,
            caseCount,
            createdAt,
            score,
            // Scores of different versions, datasets or slices are not comparable, so each combination has its own chart.
            track: [dataset.id, slice?.name, slice?.version, score.key].join(":"),
            label: `${describeScore(score)} on ${dataset.name}${slice ? ` (${slice.name}, version ${slice.version})` : ""}`,
            isRepeat: !!score.evaluator && scores.find((other) => isSameGrading(other, score)) !== score,
          })),
      );
    };

    const points = (await pointsOf({ snapshot: { agentId } })).filter(({ isRepeat }) => !isRepeat);
    const shown = points.find(({ track }) => track === wanted) ?? points[0];
    if (!shown) return null;

    const { baselineId } = await findDataset(db, teamId, shown.dataset.id);
    const onTrack = ({ track }: { track: string }) => track === shown.track;
    return {
      track: shown.track,
      tracks: [...new Map(points.map(({ track, label }) => [track, { id: track, name: label }])).values()],
      series: shown.score,
      points: points.filter(onTrack).reverse(),
      baseline: (baselineId && (await pointsOf({ id: baselineId })).find(onTrack)) || null,
    };
  },
});

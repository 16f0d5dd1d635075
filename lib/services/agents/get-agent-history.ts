import { z } from "zod";
import { isEarlier } from "@/lib/core/compare/earlier-rules";
import { isSameGrading } from "@/lib/core/compare/selection";
import { id } from "@/lib/core/schemas/common";
import type { Prisma } from "@/lib/platform/database/client";
import { findDataset } from "../datasets/find-dataset";
import { describeExperiments } from "../experiments/describe-experiment";
import { WITH_PLAN } from "../experiments/find-experiment";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { findAgent } from "./find-agent";

/** How many of the agent's latest experiments are looked at. */
const MOST = 200;

/** One chart's worth: an agent's figures on one series, over one dataset or slice. */
export const getAgentHistory = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ agentId: id, track: z.string().max(300).optional() }),
  async run({ agentId, track: wanted }, { db, teamId }) {
    await findAgent(db, teamId, agentId);
    const where = { teamId, archivedAt: null, finishedAt: { not: null } };
    const pointsOf = async (filter: Prisma.ExperimentWhereInput) => {
      const experiments = await db.experiment.findMany({
        where: { ...where, ...filter },
        include: WITH_PLAN,
        orderBy: NEWEST_FIRST,
        take: MOST,
      });
      return (await describeExperiments(db, experiments)).flatMap(
        ({ id, agent, dataset, slice, caseCount, createdAt, scores }) =>
          scores.map((score) => ({
            ...{ id, agent, dataset, caseCount, createdAt, score },
            // Scores of different versions, datasets or slices do not lie on one line.
            track: [dataset.id, slice?.name, slice?.version, score.key].join(":"),
            label: `${score.evaluator?.name ?? score.definition.name}${score.evaluator ? `, version ${score.evaluator.version}${isEarlier(score) ? " by earlier rules" : ""},` : ""} on ${dataset.name}${slice ? ` (${slice.name}, version ${slice.version})` : ""}`,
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
      tracks: [...new Map(points.map(({ track, label }) => [track, { value: track, label }])).values()],
      series: shown.score,
      points: points.filter(onTrack).reverse(),
      baseline: (baselineId && (await pointsOf({ id: baselineId })).find(onTrack)) || null,
    };
  },
});

import { z } from "zod";
import { WITH_PLAN } from "../experiments/find-experiment";
import { NEWEST_FIRST } from "../lists";
import { describeExperiments } from "../results/describe-experiment";
import { useCase } from "../use-case";

const RECENT = 6;

/** What the team has set up so far, samples aside, and its latest comparisons. */
export const getOverview = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, context) {
    const { db, teamId } = context;
    const where = { teamId, sample: false, archivedAt: null };
    const counts = {
      datasets: await db.dataset.count({ where }),
      connections: await db.connection.count({ where }),
      agents: await db.agent.count({ where }),
      snapshots: await db.snapshot.count({ where: { teamId, agent: where } }),
      evaluators: await db.evaluator.count({ where }),
      experiments: await db.experiment.count({ where: { teamId, dataset: { sample: false } } }),
    };

    const groups = await db.experimentGroup.findMany({
      where: { teamId, experiments: { every: { archivedAt: null } } },
      include: { experiments: { include: WITH_PLAN, orderBy: { groupPosition: "asc" } } },
      orderBy: NEWEST_FIRST,
      take: RECENT,
    });
    const comparisons = await Promise.all(
      groups.map(({ experiments }) => describeExperiments(context, experiments)),
    );

    return {
      counts,
      comparisons,
      hasSample: (await db.experiment.count({ where: { teamId, dataset: { sample: true } } })) > 0,
    };
  },
});

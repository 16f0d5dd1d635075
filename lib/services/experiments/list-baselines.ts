import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { findExperiment } from "./find-experiment";
import { experimentChoice, WITH_NAMES } from "./list-finished";

const MOST = 200;

/** The experiments on this one's dataset, and the comparison that it opens in by default. */
export const listBaselines = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }) {
    const { dataset, groupId } = await findExperiment(db, teamId, experimentId);
    const where = { teamId, datasetId: dataset.id, archivedAt: null };
    const newest = await db.experiment.findMany({
      where,
      include: WITH_NAMES,
      orderBy: NEWEST_FIRST,
      take: MOST,
    });
    const pinned = await db.experiment.findFirst({
      where: { ...where, id: { in: dataset.baselineId ? [dataset.baselineId] : [] } },
      include: WITH_NAMES,
    });
    const members = { groupId, OR: [{ archivedAt: null }, { id: experimentId }] };
    const group = groupId
      ? await db.experiment.findMany({ where: members, orderBy: { groupPosition: "asc" } })
      : [];

    return {
      /** The default comparison, baseline first: the launch's group, or else the pinned baseline and this experiment. */
      usual:
        group.length > 1
          ? group.map((member) => member.id)
          : pinned && pinned.id !== experimentId
            ? [pinned.id, experimentId]
            : [],
      choices: [...(pinned ? [pinned] : []), ...newest.filter((other) => other.id !== pinned?.id)].map(
        (experiment) => ({
          ...experimentChoice(experiment),
          isPinned: experiment === pinned,
          isFromReview: experiment.mode === "on_demand",
        }),
      ),
    };
  },
});

import { z } from "zod";
import { can } from "@/lib/core/people/permissions";
import { plainDefinition } from "../../evaluators/definitions";
import { finishedExperiments } from "../../experiments/list-finished";
import { NEWEST_FIRST } from "../../lists";
import { useCase } from "../../use-case";

const MOST = 200;

/** What a review's form offers: finished experiments, members who can label, and questions asked before. */
export const listReviewChoices = useCase({
  permission: ["review.manage", "evaluation.read"],
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const members = await db.membership.findMany({
      where: { teamId },
      include: { user: { select: { name: true } } },
      orderBy: { id: "asc" },
    });
    const definitions = await db.scoreDefinition.findMany({
      where: { teamId, reviewFields: { some: { review: { otherExperimentId: null } } } },
      orderBy: NEWEST_FIRST,
      take: MOST,
    });

    return {
      experiments: await finishedExperiments(db, teamId),
      members: members
        .filter(({ role }) => can(role, "review.annotate"))
        .map(({ userId, role, user }) => ({ userId, role, name: user.name })),
      questions: definitions.map(plainDefinition),
    };
  },
});

import { z } from "zod";
import type { Prisma } from "@/lib/platform/database/client";
import { hiddenFrom } from "../labels/hidden-labels";
import { NEWEST_FIRST } from "../lists";
import { reviewsFor } from "../reviews/find-review";
import { useCase } from "../use-case";

const MOST_REVIEWS = 20;

const UNERASED: Prisma.ScenarioWhereInput = {
  NOT: ["attempt", "otherAttempt", "trace"].map((output) => ({ [output]: { erasedAt: { not: null } } })),
};

/** What waits for the caller: scenarios to label, disagreements to settle and proposed themes to look at. */
export const getWaiting = useCase({
  permission: "review.read",
  input: z.strictObject({}),
  async run(_, context) {
    const { db, teamId, userId, can } = context;
    const isOpen = { ...reviewsFor(context), closedAt: null, archivedAt: null };
    const counts = async (review: Prisma.ReviewWhereInput, scenario: Prisma.ScenarioWhereInput) => {
      const reviews = await db.review.findMany({
        where: { AND: [isOpen, review, { scenarios: { some: scenario } }] },
        select: { id: true, name: true, _count: { select: { scenarios: { where: scenario } } } },
        orderBy: NEWEST_FIRST,
        take: MOST_REVIEWS,
      });
      return reviews.map(({ id, name, _count }) => ({ id, name, count: _count.scenarios }));
    };

    const assigned = { reviewers: { some: { rater: { userId } } } };
    const skipped = { rater: { userId }, expiresAt: null };
    // Where several labels are wanted, another's hold may leave room for the caller's.
    const withAnother = { rater: { userId: { not: userId } }, expiresAt: { gt: new Date() } };
    const toLabel = [];
    const wanted = can("review.annotate")
      ? await db.review.groupBy({ by: ["labelsPerScenario"], where: { AND: [isOpen, assigned] } })
      : [];
    for (const { labelsPerScenario } of wanted)
      toLabel.push(
        ...(await counts(
          { ...assigned, labelsPerScenario },
          {
            teamId,
            labelCount: { lt: labelsPerScenario },
            labels: { none: { kind: "rating", rater: { userId } } },
            holds: { none: { OR: [skipped, ...(labelsPerScenario === 1 ? [withAnother] : [])] } },
            ...UNERASED,
          },
        )),
      );

    const manages = can("review.manage");
    return {
      toLabel,
      toSettle: manages
        ? await counts({}, { teamId, disputed: true, settled: false, NOT: hiddenFrom(context) })
        : [],
      proposals: manages
        ? await db.theme.count({ where: { teamId, marks: { some: { source: "proposed" } } } })
        : 0,
    };
  },
});

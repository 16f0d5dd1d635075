import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { hiddenFrom } from "../labels/hidden-labels";
import { useCase } from "../use-case";
import { findReview } from "./find-review";
import { reviewVersion } from "./review-version";

/** What anyone who may open a review is told of it. It names no agent and holds no label. */
export const getReview = useCase({
  permission: "review.read",
  input: z.strictObject({ reviewId: id }),
  async run({ reviewId }, context) {
    const { closedAt, archivedAt, ...review } = await findReview(context, reviewId);
    const { id, name, guidelines, fields, isPairwise, blind, seesOthers, scenarioCount, labelsPerScenario } =
      review;
    const reviewers = context.can("review.manage")
      ? await context.db.rater.findMany({ where: { reviews: { some: { reviewId } } } })
      : [];

    return {
      /** How many scenarios have labels that the caller sees only after giving their own. */
      hiddenScenarios: seesOthers
        ? await context.db.scenario.count({ where: { reviewId, ...hiddenFrom(context) } })
        : 0,
      editVersion: context.can("review.manage") ? await reviewVersion(context.db, reviewId) : "",
      reviewerIds: reviewers.flatMap(({ userId }) => userId ?? []),
      id,
      name,
      guidelines,
      fields,
      isPairwise,
      blind,
      seesOthers,
      scenarioCount,
      labelsPerScenario,
      /** Set if it was made to ask a reviewer this. */
      question: (await context.db.comment.findFirst({ where: { teamId: context.teamId, reviewId } }))?.text,
      showTrace: review.showTrace,
      isOfTraces: review.experimentId === null,
      archived: archivedAt !== null,
      isClosed: closedAt !== null || archivedAt !== null,
    };
  },
});

import { id } from "@/lib/core/schemas/common";
import { reviewSettings } from "@/lib/core/schemas/review";
import { useCase } from "../use-case";
import { findReview } from "./find-review";
import { assignReviewers } from "./raters";

/** The form and the scenarios never change. A reviewer who is taken off keeps their labels in the review. */
export const updateReview = useCase({
  permission: "review.manage",
  input: reviewSettings.extend({ reviewId: id }),
  async run({ reviewId, reviewerIds, ...data }, context) {
    const review = await findReview(context, reviewId);
    await context.db.$transaction(async (tx) => {
      await tx.review.update({ where: { id: review.id }, data });
      await assignReviewers(tx, review, reviewerIds);
    });
  },
});

import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { useCase } from "../use-case";
import { findReview } from "./find-review";

/** Closes a review or reopens it. Drafts are kept either way. */
export const closeReview = useCase({
  permission: "review.manage",
  input: z.strictObject({ reviewId: id, closed: z.boolean() }),
  async run({ reviewId, closed }, context) {
    const review = await findReview(context, reviewId);
    await context.db.review.update({
      where: { id: review.id },
      data: { closedAt: closed ? new Date() : null },
    });
  },
});

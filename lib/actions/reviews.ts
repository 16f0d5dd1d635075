"use server";

import { archiveReview } from "@/lib/services/reviews/archive-review";
import { closeReview } from "@/lib/services/reviews/close-review";
import { updateReview } from "@/lib/services/reviews/update-review";
import { action } from "./action";

export const archiveReviewAction = action(archiveReview);
export const closeReviewAction = action(closeReview);
export const updateReviewAction = action(updateReview);

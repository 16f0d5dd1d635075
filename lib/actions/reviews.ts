"use server";

import { archiveReview } from "@/lib/services/archive/archive";
import { closeReview } from "@/lib/services/reviews/close-review";
import { carryOnReview } from "@/lib/services/reviews/run/carry-on-review";
import { updateReview } from "@/lib/services/reviews/update-review";
import { action } from "./action";

export const archiveReviewAction = action(archiveReview);
export const carryOnReviewAction = action(carryOnReview);
export const closeReviewAction = action(closeReview);
export const updateReviewAction = action(updateReview);

import { archiver } from "../archive/archiver";

/** An archived review takes no labels, and its series leave the experiment and compare pages. */
export const archiveReview = archiver("review", "review.manage", (db, change) =>
  db.review.updateManyAndReturn(change),
);

import type { Db } from "@/lib/platform/database/client";
import { editVersion } from "../edit-version";

/** The edit version of a review's settings and reviewers. */
export async function reviewVersion(db: Db, reviewId: string): Promise<string> {
  const settings = await db.review.findUniqueOrThrow({
    where: { id: reviewId },
    select: {
      name: true,
      guidelines: true,
      labelsPerScenario: true,
      showTrace: true,
      reviewers: { select: { raterId: true }, orderBy: { raterId: "asc" } },
    },
  });
  return editVersion(settings);
}

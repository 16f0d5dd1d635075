import { v7 as newId } from "uuid";
import { AppError } from "@/lib/core/errors";
import type { Db } from "@/lib/platform/database/client";
import { found, type Context } from "../use-case";

/** The raters for these members, created if they are new. */
export async function ratersFor(db: Db, teamId: string, userIds: string[]) {
  const members = await db.membership.findMany({
    where: { teamId, userId: { in: userIds } },
    include: { user: { select: { name: true } } },
  });
  if (members.length < new Set(userIds).size)
    throw new AppError("not_found", "This team has no such member.");

  await db.rater.createMany({
    data: members.map(({ userId, user }) => ({ id: newId(), teamId, userId, name: user.name })),
    skipDuplicates: true,
  });
  return db.rater.findMany({ where: { teamId, userId: { in: userIds } } });
}

export async function ownRaterId({ db, teamId, userId }: Context): Promise<string> {
  const rater =
    (await db.rater.findFirst({ where: { teamId, userId } })) ?? (await ratersFor(db, teamId, [userId]))[0];
  return found(rater, "member").id;
}

export async function assignReviewers(
  tx: Db,
  { id: reviewId, teamId }: { id: string; teamId: string },
  userIds: string[],
): Promise<void> {
  const raterIds = (await ratersFor(tx, teamId, userIds)).map(({ id }) => id);
  const { count } = await tx.reviewer.deleteMany({ where: { reviewId, raterId: { notIn: raterIds } } });
  if (count > 0)
    await tx.scenarioHold.deleteMany({
      where: { reviewId, raterId: { notIn: raterIds }, expiresAt: { not: null } },
    });
  await tx.reviewer.createMany({
    data: raterIds.map((raterId) => ({ teamId, reviewId, raterId })),
    skipDuplicates: true,
  });
}

/**
 * The default reviewers: everyone whose role is to review, or else the caller. The caller is not normally assigned,
 * since a blind review would then hide the labels that they asked for.
 */
export async function usualReviewers({ db, teamId, userId }: Context): Promise<string[]> {
  const members = await db.membership.findMany({ where: { teamId, role: "reviewer" } });
  return members.length > 0 ? members.map((member) => member.userId) : [userId];
}

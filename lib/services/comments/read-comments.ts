import { z } from "zod";
import { commentSubject } from "@/lib/core/comment/schema";
import { describeLabel } from "@/lib/core/review/label";
import { standingOf } from "@/lib/core/review/standing";
import { clip } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { describeHighlight } from "../evaluators/agreement/labelled-outputs";
import { labelHistories } from "../labels/histories";
import { findReview } from "../reviews/find-review";
import { namedChoice, sideNames } from "../reviews/side-names";
import { useCase, type Context } from "../use-case";
import { findPlace, membersOf, mustStayBlind, type CommentTarget } from "./subjects";

const LATEST_MENTIONS = 8;

const WITH_AUTHOR = { user: { select: { name: true } } } as const;

/** What the reviewer who was asked has answered. */
async function answersOf(context: Context, reviewId: string) {
  const review = await findReview(context, reviewId);
  const names = await sideNames(context.db, review);
  const [history = []] = (await labelHistories(context.db, { reviewId })).values();
  const { swapped = false } = (await context.db.scenario.findFirst({ where: { reviewId } })) ?? {};

  return standingOf(history).ratings.map(({ rater, content }) => {
    const answer = describeLabel(review.fields, content);
    const notes = [content.note, ...(content.highlights ?? []).map(describeHighlight)].filter(Boolean);
    // A note on a pair speaks of the sides as its author saw them.
    if (names && notes.length > 0) notes.push(`(They saw ${namedChoice(swapped ? "B" : "A", names)} as A.)`);
    return {
      rater: rater.name,
      answer: names ? String(namedChoice(answer, names)) : answer,
      note: notes.join("\n"),
    };
  });
}

/** The comments on one thing, the oldest first. Reading them marks the caller's mentions there as seen. */
export const listComments = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ subject: commentSubject }),
  async run({ subject }, context) {
    const { db, teamId, userId } = context;
    const { place, isErased } = await findPlace(context, subject);
    const { datasetId, caseId, traceId, experimentIds } = place;
    const rows = await db.comment.findMany({
      where: { teamId, datasetId, caseId, traceId, experimentIds: { hasEvery: experimentIds } },
      include: { ...WITH_AUTHOR, review: { select: { archivedAt: true } } },
      orderBy: { id: "asc" },
    });
    const all = rows.filter((row) => row.experimentIds.length === experimentIds.length);
    const isBlind = all.length > 0 && (await mustStayBlind(context, place));
    const shown = all.filter((row) => !isBlind || row.userId === userId);
    if (shown.length > 0)
      await db.mention.updateMany({
        where: { userId, seenAt: null, commentId: { in: shown.map(({ id }) => id) } },
        data: { seenAt: new Date() },
      });

    const comments = [];
    for (const { id, user, text, createdAt, reviewId, review, ...row } of shown)
      comments.push({
        id,
        text,
        author: user.name,
        at: createdAt.toISOString(),
        mayDelete: row.userId === userId || context.can("team.manage"),
        asked:
          reviewId && !review?.archivedAt
            ? { reviewId, answers: isBlind ? [] : await answersOf(context, reviewId) }
            : null,
      });
    return { comments, isErased, hidden: all.length - shown.length, members: await membersOf(context) };
  },
});

/** What a link to the place needs. */
async function describePlace(
  db: Db,
  { datasetId, caseId, attemptId, traceId, experimentIds }: CommentTarget,
) {
  const trace =
    traceId && (await db.productionTrace.findUnique({ where: { id: traceId }, select: { otelId: true } }));
  const attempt =
    attemptId &&
    (await db.attempt.findFirst({
      where: { id: attemptId, experiment: { deletedAt: null } },
      select: { id: true, experimentId: true },
    }));
  return { datasetId, caseId, experimentIds, attempt: attempt || null, traceId: trace ? trace.otelId : null };
}

/** The latest comments that mention the caller, but for those that a blind review keeps from them. */
export const listMentions = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, context) {
    const { db, teamId, userId } = context;
    const mentions = await db.mention.findMany({
      where: { teamId, userId },
      include: { comment: { include: WITH_AUTHOR } },
      orderBy: { commentId: "desc" },
      take: LATEST_MENTIONS,
    });
    const shown = [];
    for (const { comment, seenAt } of mentions) {
      if (await mustStayBlind(context, comment)) continue;
      const { id, user, text, createdAt } = comment;
      shown.push({
        id,
        author: user.name,
        text: clip(text, 300),
        createdAt,
        isNew: !seenAt,
        place: await describePlace(db, comment),
      });
    }
    return shown;
  },
});

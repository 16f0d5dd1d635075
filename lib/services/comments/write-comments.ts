import { z } from "zod";
import { splitAtMentions } from "@/lib/core/comment/mentions";
import { commentSubject, commentText, type CommentSubject } from "@/lib/core/comment/schema";
import { invalid } from "@/lib/core/errors";
import { PREFERENCE } from "@/lib/core/review/preference";
import { booleanDefinition } from "@/lib/core/score/scores";
import { id, requestKey } from "@/lib/core/values/schemas";
import { clip } from "@/lib/core/values/text";
import { NEWEST_FIRST } from "../lists";
import { idempotent } from "../request-key";
import { storeReview } from "../reviews/create/store-review";
import { found, useCase, type Context } from "../use-case";
import { findPlace, membersOf, type CommentTarget } from "./subjects";

async function findOpenPlace(context: Context, subject: CommentSubject): Promise<CommentTarget> {
  const { place, isErased } = await findPlace(context, subject);
  if (isErased) throw invalid("This has been erased, so nothing more can be written about it.");
  return place;
}

export const addComment = useCase({
  permission: ["decision.record", "evaluation.read"],
  input: z.strictObject({ subject: commentSubject, text: commentText, requestKey }),
  run: idempotent("comment", async ({ subject, text }, context, storeReply) => {
    const { db, teamId, userId } = context;
    const place = await findOpenPlace(context, subject);
    const readers = (await membersOf(context)).filter(({ reads }) => reads);
    const named = splitAtMentions(
      text,
      readers.map(({ name }) => name),
    ).map(({ name }) => name?.toLowerCase());
    const mentioned = readers.filter(
      (member) => member.userId !== userId && named.includes(member.name.toLowerCase()),
    );

    return db.$transaction(async (tx) => {
      const mentions = { create: mentioned.map((member) => ({ teamId, userId: member.userId })) };
      return storeReply(
        tx,
        await tx.comment.create({ data: { teamId, userId, text, ...place, mentions }, select: { id: true } }),
      );
    });
  }),
});

/** An admin can delete anyone's comment, and others their own. */
export const deleteComment = useCase({
  permission: ["decision.record", "evaluation.read"],
  input: z.strictObject({ commentId: id }),
  async run({ commentId }, { db, teamId, userId, can }) {
    const { count } = await db.comment.deleteMany({
      where: { id: commentId, teamId, ...(can("team.manage") ? {} : { userId }) },
    });
    found(count || null, "comment of yours");
  },
});

/** The one or two outputs to show. A dataset's case shows its latest. */
async function outputsOf(
  { db, teamId }: Context,
  subject: CommentSubject,
  { datasetId, caseId }: CommentTarget,
) {
  // What Run made belongs to its review, and is deleted with it.
  const experiment = { deletedAt: null, mode: "batch" } as const;
  const where = { teamId, status: "succeeded", erasedAt: null, experiment } as const;
  const filters =
    "attemptIds" in subject
      ? subject.attemptIds.map((attemptId) => ({ id: attemptId }))
      : [{ revision: { datasetId: found(datasetId, "case"), caseId: found(caseId, "case") } }];
  const attempts = await Promise.all(
    filters.map((filter) => db.attempt.findFirst({ where: { ...where, ...filter }, orderBy: NEWEST_FIRST })),
  );
  const [first, second] = attempts.filter((attempt) => attempt !== null);
  if (!first)
    throw invalid(
      "This needs an output from an experiment. One that was made in a review is labelled there.",
    );
  if (first.experimentId === second?.experimentId) throw invalid("These outputs are of one experiment.");
  return { first, second };
}

/** Makes a blind review of one case or trace for one reviewer. The question and its answer show among the comments. */
export const askReviewer = useCase({
  permission: ["review.manage", "evaluation.read"],
  input: z.strictObject({ subject: commentSubject, reviewerId: id, question: commentText, requestKey }),
  run: idempotent(
    "question to a reviewer",
    async ({ subject, reviewerId, question }, context, storeReply) => {
      const { db, teamId, userId } = context;
      const place = await findOpenPlace(context, subject);
      const members = await membersOf(context);
      found(
        members.find((member) => member.userId === reviewerId && member.labels),
        "reviewer",
      );
      const { first, second } = place.traceId ? {} : await outputsOf(context, subject, place);

      const review = {
        teamId,
        reviewerIds: [reviewerId],
        labelsPerScenario: 1,
        showExpected: true,
        showTrace: true,
        isScored: false,
        // The question is kept only as its comment, which an erasure finds.
        name: clip(`A question from ${members.find((member) => member.userId === userId)?.name}`, 99),
        guidelines: "",
        sampling: "filter" as const,
        samplingNote: "one that somebody asked about",
        experimentId: first?.experimentId,
        otherExperimentId: second?.experimentId,
        definitions: [second ? PREFERENCE : booleanDefinition("Good answer")],
        targets: [
          {
            attemptId: first?.id ?? null,
            otherAttemptId: second?.id,
            traceId: place.traceId,
            hasOutput: true,
          },
        ],
      };
      return storeReview(db, review, async (tx, reply) => {
        await tx.comment.create({ data: { teamId, userId, text: question, ...place, reviewId: reply.id } });
        return storeReply(tx, reply);
      });
    },
  ),
});

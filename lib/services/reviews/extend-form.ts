// An open review's form can grow. Its earlier labels stay as they are, and are missing from what was added.
import { invalid } from "@/lib/core/errors";
import { optionLabels } from "@/lib/core/review/label";
import { definitionOfQuestion, MOST_QUESTIONS } from "@/lib/core/review/question-schema";
import { addedOption, addedQuestion } from "@/lib/core/review/schema";
import { hasFigure } from "@/lib/core/review/standing";
import type { ChoiceOption } from "@/lib/core/score/scores";
import { groupBy } from "@/lib/core/values/group-by";
import { MOST_OPTIONS } from "@/lib/core/values/schemas";
import { columnKey, quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { ensureDefinition } from "../evaluators/definitions";
import { fieldOf, WITH_FIELDS, type AddedOption } from "../evaluators/review-fields";
import { addPendingScores } from "../scores/pending-score";
import { appendSeries, lockSeries } from "../scores/series";
import { found, useCase, type Context } from "../use-case";
import { findReview, lockOpenReview, type OpenedReview } from "./find-review";

async function findExtensible(context: Context, reviewId: string): Promise<OpenedReview> {
  const review = await findReview(context, reviewId);
  if (review.isPairwise) throw invalid("A side-by-side review has one fixed question.");
  return review;
}

async function lockFields(tx: Db, reviewId: string) {
  await lockOpenReview(tx, reviewId);
  return tx.reviewField.findMany({ where: { reviewId }, ...WITH_FIELDS.fields });
}

/** Gives the question a series with an empty score for every output, including those that are no scenario. */
async function addSeries(tx: Db, { id: reviewId, teamId }: OpenedReview, definitionId: string) {
  const outputs = await tx.$queryRaw<
    { experimentId: string | null; attemptId: string | null; traceId: string | null }[]
  >`
    SELECT a."experimentId", o."attemptId", o."traceId" FROM (
      SELECT "attemptId", "traceId" FROM "Scenario" WHERE "reviewId" = ${reviewId}::uuid
      UNION
      SELECT "attemptId", "traceId" FROM "Score" WHERE "seriesId" = ANY(ARRAY(SELECT id FROM "Series" WHERE "reviewId" = ${reviewId}::uuid))
    ) o LEFT JOIN "Attempt" a ON a.id = o."attemptId" ORDER BY 1`;

  for (const [experimentId, targets] of groupBy(outputs, (output) => output.experimentId)) {
    await lockSeries(tx, { teamId, experimentId });
    const series = await appendSeries(tx, { teamId, experimentId, definitionId, source: "human", reviewId });
    await addPendingScores(tx, series, targets);
  }
}

export const addReviewQuestion = useCase({
  permission: "review.manage",
  input: addedQuestion,
  async run({ reviewId, question }, context) {
    const { db, teamId } = context;
    const review = await findExtensible(context, reviewId);
    const definition = definitionOfQuestion(question);

    await db.$transaction(async (tx) => {
      // This locks the team, which a deletion also locks before the review.
      const definitionId = await ensureDefinition(tx, teamId, definition);
      const fields = await lockFields(tx, reviewId);
      if (fields.some((field) => columnKey(field.definition.name) === columnKey(question.name)))
        throw invalid(`The review asks ${quote(question.name)} already.`, "question.name");
      if (fields.length >= MOST_QUESTIONS) throw invalid(`Ask at most ${MOST_QUESTIONS} questions.`);

      await tx.reviewField.create({
        data: { teamId, reviewId, definitionId, position: fields.length, isAdded: true },
      });
      if (hasFigure(definition)) await addSeries(tx, review, definitionId);
    });
  },
});

export const addReviewOption = useCase({
  permission: "review.manage",
  input: addedOption,
  async run({ reviewId, fieldId, label, passes }, context) {
    await findExtensible(context, reviewId);

    await context.db.$transaction(async (tx) => {
      const row = found(
        (await lockFields(tx, reviewId)).find(({ definitionId }) => definitionId === fieldId),
        "question",
      );
      const field = fieldOf(row);
      const labels = optionLabels(field);
      if (labels.length === 0) throw invalid(`${quote(field.name)} has no options.`);
      if (labels.length >= MOST_OPTIONS) throw invalid(`A question has at most ${MOST_OPTIONS} options.`);
      if (labels.some((other) => other.toLowerCase() === label.toLowerCase()))
        throw invalid(`${quote(field.name)} has the option ${quote(label)} already.`, "label");
      if (passes && !hasFigure(field)) throw invalid(`${quote(field.name)} has no pass rate.`, "passes");

      // Reviews that ask one question are compared with each other.
      const alike = await tx.reviewField.findMany({
        where: { definitionId: fieldId },
        include: { definition: true },
      });
      const isOpposed = (option: ChoiceOption) =>
        option.label.toLowerCase() === label.toLowerCase() && option.passes !== passes;
      if (alike.some((other) => fieldOf(other).options?.some(isOpposed)))
        throw invalid(
          `In another review of this question, ${quote(label)} ${passes ? "fails" : "passes"}. Give it the same here.`,
          "passes",
        );

      const added = [...(JSON.parse(row.addedOptions) as AddedOption[]), { label, passes, at: Date.now() }];
      await tx.reviewField.update({ where: { id: row.id }, data: { addedOptions: JSON.stringify(added) } });
    });
  },
});

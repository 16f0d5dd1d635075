import { AppError, conflict, invalid } from "@/lib/core/errors";
import { EMPTY_LABEL, readLabel, type LabelValue } from "@/lib/core/review/label";
import { hasFigure, numberOf } from "@/lib/core/review/standing";
import { scoreInput, type PostedValue } from "@/lib/core/score/definition";
import { storable } from "@/lib/core/values/text";
import type { Attempt, Db, ScoreDefinition, Series } from "@/lib/platform/database/client";
import { findDefinition, plainDefinition } from "../evaluators/definitions";
import { findAttemptAt } from "../experiments/find-attempt";
import { findExperiment } from "../experiments/find-experiment";
import { found, useCase, type Context } from "../use-case";
import { addPendingScores } from "./pending-score";
import { scoreOfPosted } from "./score-of-posted";
import { appendSeries, lockSeries } from "./series";

function columnsOf(
  definition: ScoreDefinition,
  given: PostedValue,
): { number: number; choice: string | null } {
  const field = { id: definition.id, ...plainDefinition(definition) };
  if (!hasFigure(field))
    throw invalid(
      "Only a yes or no, a number or one choice with passing options can be posted.",
      "definitionId",
    );

  const { content, errors } = readLabel([field], { ...EMPTY_LABEL, values: { [field.id]: given } });
  const value = content.values[field.id];
  const error = errors[field.id];
  if (error) throw invalid(field.type === "boolean" ? "Give true or false." : error, "value");
  return {
    number: numberOf(field, value as LabelValue),
    choice: field.type === "single_choice" ? String(value) : null,
  };
}

/** The series that takes the posted scores of a definition, made if there is none. */
export async function postedSeries(
  tx: Db,
  { id, teamId }: ScoreDefinition,
  experimentId: string | null,
): Promise<Series> {
  const data = { teamId, experimentId, definitionId: id, source: "api" } as const;
  await lockSeries(tx, data);
  const series = await tx.series.findFirst({ where: data });
  if (series && !series.isPosted)
    throw invalid("This experiment has that score from its recorded file.", "definitionId");
  return series ?? appendSeries(tx, { ...data, isPosted: true });
}

/** Adds a score that was worked out elsewhere. */
export const postScore = useCase({
  permission: "evaluation.manage",
  input: scoreInput,
  async run({ experimentId, caseId, repetition, definitionId, ...posted }, context) {
    const { db, teamId } = context;
    const experiment = await findExperiment(db, teamId, experimentId);
    const definition = await findDefinition(db, teamId, definitionId);
    const attempt = await findAttemptAt(db, experiment, caseId, repetition);
    if (!attempt)
      throw new AppError("not_found", "This experiment has no such case and repetition.", "caseId");
    if (attempt.status !== "succeeded") throw invalid("This attempt has no output to score.", "caseId");
    if (attempt.erasedAt) throw invalid("This attempt is erased, so it takes no more scores.", "caseId");

    return { id: await storeScore(context, attempt, definition, posted), attemptId: attempt.id };
  },
});

/** Gives the score's id. Several for one attempt are averaged, as raters are. */
async function storeScore(
  { db, teamId, userId }: Context,
  { id: attemptId, experimentId }: Attempt,
  definition: ScoreDefinition,
  { reference, value, comment }: { reference: string; value: PostedValue; comment?: string },
): Promise<string> {
  const given = { ...columnsOf(definition, value), comment: comment ? storable(comment) : null };

  return db.$transaction(async (tx) => {
    const series = await postedSeries(tx, definition, experimentId);
    const place = { teamId, seriesId: series.id, outputId: attemptId };
    const { count } = await tx.postedScore.createMany({
      data: { ...place, authorId: userId, reference, ...given },
      skipDuplicates: true,
    });
    if (count === 0) throw conflict("You have posted this score already, and it stands.", "reference");

    const all = await tx.postedScore.findMany({ where: place, orderBy: { createdAt: "asc" } });
    await addPendingScores(tx, series, [{ attemptId }]);
    const [score] = await tx.score.updateManyAndReturn({
      where: { seriesId: series.id, attemptId },
      data: scoreOfPosted(all),
    });
    return found(score, "score").id;
  });
}

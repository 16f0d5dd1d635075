import { AppError, invalid } from "@/lib/core/errors";
import { EMPTY_LABEL, readLabel, type LabelValue } from "@/lib/core/review/label";
import { hasFigure, numberOf } from "@/lib/core/review/standing";
import { scoreInput, type PostedValue } from "@/lib/core/score/definition";
import { mean } from "@/lib/core/stats/moments";
import { storable } from "@/lib/core/values/text";
import type { Attempt, Db, ScoreDefinition, Series } from "@/lib/platform/database/client";
import { findDefinition, plainDefinition } from "../evaluators/definitions";
import { findAttemptAt } from "../experiments/find-attempt";
import { findExperiment, lockExperiment } from "../experiments/find-experiment";
import { useCase } from "../use-case";
import { pendingScore } from "./pending-score";
import { appendSeries } from "./series";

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
  const [value, error] = [content.values[field.id], errors[field.id]];
  if (error) throw invalid(field.type === "boolean" ? "Give true or false." : error, "value");
  return {
    number: numberOf(field, value as LabelValue),
    choice: field.type === "single_choice" ? String(value) : null,
  };
}

async function seriesFor(tx: Db, { teamId, experimentId }: Attempt, definitionId: string): Promise<Series> {
  const data = { teamId, experimentId, definitionId, source: "api" } as const;
  const series = await tx.series.findFirst({ where: data });
  if (series && !series.isPosted)
    throw invalid("This experiment has that score from its recorded file.", "definitionId");
  return series ?? appendSeries(tx, { ...data, isPosted: true });
}

/** Adds a score that was worked out elsewhere. Several for one attempt are averaged, as raters are. */
export const postScore = useCase({
  permission: "evaluation.manage",
  input: scoreInput,
  async run(
    { experimentId, caseId, repetition, definitionId, reference, value, comment },
    { db, teamId, userId },
  ) {
    const experiment = await findExperiment(db, teamId, experimentId);
    const definition = await findDefinition(db, teamId, definitionId);
    const attempt = await findAttemptAt(db, experiment, caseId, repetition);
    if (!attempt)
      throw new AppError("not_found", "This experiment has no such case and repetition.", "caseId");
    if (attempt.status !== "succeeded") throw invalid("This attempt has no output to score.", "caseId");
    const given = { ...columnsOf(definition, value), comment: comment ? storable(comment) : null };

    return db.$transaction(async (tx) => {
      await lockExperiment(tx, experimentId);
      const place = {
        teamId,
        attemptId: attempt.id,
        seriesId: (await seriesFor(tx, attempt, definitionId)).id,
      };
      const { count } = await tx.postedScore.createMany({
        data: { ...place, authorId: userId, reference, ...given },
        skipDuplicates: true,
      });
      if (count === 0)
        throw new AppError(
          "resource_conflict",
          "You have posted this score already, and it stands.",
          "reference",
        );

      const all = await tx.postedScore.findMany({ where: place, orderBy: { createdAt: "asc" } });
      const numbers = all.map((score) => score.number);
      const figures = {
        status: "graded" as const,
        number: mean(numbers),
        ratings: all.length > 1 ? JSON.stringify(numbers) : null,
        choice: all.every(({ choice }) => choice === given.choice) ? given.choice : null,
        comment: all.flatMap((score) => score.comment ?? []).join("\n") || null,
      };
      const { id } = await tx.score.upsert({
        where: { attemptId_seriesId: { attemptId: place.attemptId, seriesId: place.seriesId } },
        create: { ...pendingScore({ ...place, otherAttemptId: null }), ...figures },
        update: figures,
      });
      return { id, attemptId: attempt.id };
    });
  },
});

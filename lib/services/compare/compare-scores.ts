import { hasSeries, type SeriesInfo } from "@/lib/core/compare/arm";
import { comparisonQuery } from "@/lib/core/compare/schema";
import { sharedCases } from "@/lib/core/compare/shared-cases";
import type { LabelValue } from "@/lib/core/review/label";
import { PREFERENCE } from "@/lib/core/review/preference";
import { labelsAnswering, standingOf, valuesFor } from "@/lib/core/review/standing";
import type { Graded } from "@/lib/core/stats/cells";
import { distributionOf, type Distribution, type ValuesByCase } from "@/lib/core/stats/distribution";
import { extent } from "@/lib/core/stats/moments";
import { reliabilityOf } from "@/lib/core/stats/reliability";
import { summarize } from "@/lib/core/stats/summarize";
import type { Db } from "@/lib/platform/database/client";
import { fieldOf } from "../evaluators/review-fields";
import { labelHistories } from "../labels/histories";
import type { StoredArmCase } from "../results/arm-cases";
import { useCase } from "../use-case";
import { loadStopped } from "./load-comparison";

type SharedCases = ReturnType<typeof sharedCases<StoredArmCase>>[number];

type ArmSeries = SeriesInfo & { experimentId: string };

/** Each attempt's chosen options, read from the scores, since a cell holds only whether a choice passes. */
async function choicesOf(
  db: Db,
  { evaluator, review, definition, definitionId, experimentId }: ArmSeries,
): Promise<Map<string | null, LabelValue[]>> {
  if (evaluator) {
    const scores = await db.score.findMany({
      where: { series: { pass: { id: evaluator.passId } } },
      select: { attemptId: true, choice: true },
    });
    return new Map(scores.map(({ attemptId, choice }) => [attemptId, choice === null ? [] : [choice]]));
  }

  if (!review) {
    const series = await db.series.findMany({ where: { experimentId, definitionId, isPosted: true } });
    const choices = new Map<string, LabelValue[]>();
    for (const { outputId, choice } of await db.postedScore.findMany({
      where: { seriesId: { in: series.map(({ id }) => id) } },
    }))
      choices.set(outputId, [...(choices.get(outputId) ?? []), choice ?? ""]);
    return choices;
  }

  const where = { reviewId: review.id };
  const { definitionId: id } = await db.reviewField.findFirstOrThrow({
    where: { ...where, definition: { name: definition.name } },
  });
  const histories = await labelHistories(db, where);
  const scenarios = await db.scenario.findMany({ where, select: { id: true, attemptId: true } });
  return new Map(
    scenarios.map((scenario) => [
      scenario.attemptId,
      valuesFor({ ...definition, id }, labelsAnswering(id, standingOf(histories.get(scenario.id) ?? []))),
    ]),
  );
}

const ratingsIn = (cell: Graded) => (Array.isArray(cell) ? cell : [cell]);

const numbersIn = (ground: SharedCases = []) => ground.flatMap(({ cells }) => cells.flat());

async function valuesOf(db: Db, info: ArmSeries, ground: SharedCases): Promise<ValuesByCase> {
  if (!info.definition.options) {
    const toValue = info.definition.type === "boolean" ? Boolean : Number;
    return ground.map(({ cells }) => cells.map((cell) => ratingsIn(cell).map((rating) => toValue(rating))));
  }

  const choices = await choicesOf(db, info);
  return ground.map(({ item, repetitions }) =>
    repetitions.map((repetition) => choices.get(item.attemptIds[repetition] ?? "") ?? []),
  );
}

/** A pair has one answer for both sides, which is listed with the candidate. */
function preferences(names: string[], [first = [], second = []]: SharedCases[]): (Distribution | null)[] {
  const baseline = `${names[0]} preferred`;
  const tie = "Tie";
  const candidate = `${names[1]} preferred`;
  const options = [baseline, tie, candidate].map((label) => ({ label, passes: false }));

  const choices = first.map(({ cells }, index) =>
    cells.map((cell, repetition) => {
      const candidateWon = ratingsIn(second[index]?.cells[repetition] ?? []);
      return ratingsIn(cell).map((won, rater) => (won ? baseline : candidateWon[rater] ? candidate : tie));
    }),
  );
  return [null, distributionOf({ ...PREFERENCE, options }, choices)];
}

async function distributionsOf(db: Db, infos: ArmSeries[], grounds: SharedCases[]): Promise<Distribution[]> {
  const [lowest, highest] = extent(grounds.flatMap((ground) => numbersIn(ground)));
  return Promise.all(
    infos.map(async (info, arm) => {
      const { definition, review, definitionId } = info;
      const asked =
        review &&
        (await db.reviewField.findFirst({
          where: { reviewId: review.id, definitionId },
          include: { definition: true },
        }));
      // An open review may have gained options.
      const options = asked ? fieldOf(asked).options : definition.options;
      // Where a score has no stated range, the values themselves give one.
      const range = {
        min: definition.min ?? (lowest <= highest ? lowest : 0),
        max: definition.max ?? (lowest <= highest ? highest : 0),
      };
      return distributionOf(
        { ...definition, ...range, options },
        await valuesOf(db, info, grounds[arm] ?? []),
      );
    }),
  );
}

/** How each series' scores are spread, and how steady they are, over the cases that all its arms have a score for. */
export const compareScores = useCase({
  permission: "evaluation.read",
  input: comparisonQuery,
  async run(query, context) {
    const { all, baseline, primary } = await loadStopped(context, query);
    const series = [];

    for (const info of baseline.evidence.series.toSorted(
      (a, b) => Number(b.key === primary?.key) - Number(a.key === primary?.key),
    )) {
      const arms = all.filter(({ evidence }) => hasSeries(evidence, info.key));
      if (arms.length < 2) continue;

      const grounds = sharedCases(
        arms.map(({ evidence }) => evidence),
        info.key,
      );
      const infos = arms.flatMap(({ evidence, experiment }) =>
        evidence.series
          .filter(({ key }) => key === info.key)
          .map((own) => ({ ...own, experimentId: experiment.id })),
      );
      const distributions = info.isPairwise
        ? preferences(
            arms.map(({ name }) => name),
            grounds,
          )
        : await distributionsOf(context.db, infos, grounds);

      series.push({
        ...info,
        isPrimary: info.key === primary?.key,
        cases: grounds[0]?.length ?? 0,
        leftOut:
          new Set(arms.flatMap(({ evidence }) => evidence.cases.map(({ caseId }) => caseId))).size -
          (grounds[0]?.length ?? 0),
        arms: arms.map((arm, place) => {
          const cells = grounds[place]?.map((item) => item.cells) ?? [];
          const { figure, interval } = summarize(cells, info.definition);
          const reliability = info.isPairwise ? null : reliabilityOf(cells, info.definition);
          return {
            index: all.indexOf(arm),
            figure,
            interval,
            reliability,
            distribution: distributions[place] ?? null,
          };
        }),
      });
    }
    return series;
  },
});

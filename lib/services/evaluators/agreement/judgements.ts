import sql, { raw } from "sql-template-tag";
import { majorityOf, passCategory } from "@/lib/core/evaluator/calibration";
import { otherSide } from "@/lib/core/review/preference";
import { numberOf, standingOf, valuesFor, type StoredLabel } from "@/lib/core/review/standing";
import type { Definition } from "@/lib/core/score/scores";
import { preview } from "@/lib/core/values/text";
import type { Db, Prisma, Score } from "@/lib/platform/database/client";
import { labelHistories } from "../../labels/histories";
import { targetColumnOf } from "../../labels/target-column";
import { query } from "../../query";
import type { LabelSource } from "./label-sources";

interface Item extends Pick<Score, "attemptId" | "otherAttemptId" | "traceId"> {
  caseKey: string;
  score: Score;
  /** Each rater's latest answer. */
  ratings: Map<string, string>;
  settled?: string;
  notes: Set<string>;
}

/** One item for each output or pair that has both a verdict and a label, however many reviews and passes cover it. */
async function itemsOf(
  db: Db,
  sources: LabelSource[],
  definition: Definition,
  hidden?: Prisma.ScenarioWhereInput,
): Promise<Item[]> {
  const items = new Map<string, Item>();

  for (const { seriesId, review, field, isFlipped } of sources) {
    const histories = await labelHistories(db, { reviewId: review.id, scenario: { NOT: hidden } });
    const column = targetColumnOf(review);
    const side = review.otherExperimentId && !isFlipped ? raw('"otherAttemptId"') : column;
    const rows = await query<Score & { scenarioId: string; caseKey: string }>(
      db,
      sql`
      SELECT s.*, n.id AS "scenarioId", coalesce(r."datasetId" || r."caseId", s."traceId"::text) AS "caseKey"
      FROM "Scenario" n JOIN "Score" s ON s."seriesId" = ${seriesId}::uuid AND s.${column} = n.${side}
      LEFT JOIN "Attempt" a ON a.id = s."attemptId" LEFT JOIN "CaseRevision" r ON r.id = a."revisionId"
      WHERE n."reviewId" = ${review.id}::uuid AND s.status IN ('graded', 'errored') AND (n."labelCount" > 0 OR n.settled)
      ORDER BY a.position, a.repetition, n.position`,
    );

    const categoryIn = (label: StoredLabel) =>
      valuesFor(field, [label]).map((value) =>
        definition.options
          ? String(isFlipped ? otherSide(value) : value)
          : passCategory(numberOf(field, value), field),
      )[0];

    for (const { scenarioId, caseKey, ...score } of rows) {
      const { attemptId, otherAttemptId, traceId } = score;
      const key = `${attemptId} ${otherAttemptId} ${traceId}`;
      const item: Item = items.get(key) ?? {
        ...{ attemptId, otherAttemptId, traceId, caseKey, score },
        ratings: new Map(),
        notes: new Set(),
      };
      // The first pass with a readable verdict counts.
      if (item.score.status !== "graded") item.score = score;

      const { ratings, settlement } = standingOf(histories.get(scenarioId) ?? []);
      for (const label of [...ratings, ...(settlement ? [settlement] : [])]) {
        const category = categoryIn(label);
        if (category && label === settlement) item.settled = category;
        else if (category) item.ratings.set(label.raterId, category);
        if (label.content.note) item.notes.add(preview(label.content.note));
      }
      // A settlement of "Can't judge" overrules the ratings.
      if (!settlement?.content.cannotJudge && (item.settled || item.ratings.size > 0)) items.set(key, item);
    }
  }
  return [...items.values()];
}

/** People's answer and the evaluator's for each item that has both, without the labels of `hidden` scenarios. */
export async function judgementsOf(
  db: Db,
  sources: LabelSource[],
  definition: Definition,
  hidden?: Prisma.ScenarioWhereInput,
) {
  return (await itemsOf(db, sources, definition, hidden)).map(
    ({ score, ratings, settled, notes, ...item }) => ({
      ...item,
      people: settled ?? majorityOf([...ratings.values()]),
      evaluator: score.number === null ? undefined : (score.choice ?? passCategory(score.number, definition)),
      number: score.number,
      comment: score.comment,
      notes: [...notes],
    }),
  );
}

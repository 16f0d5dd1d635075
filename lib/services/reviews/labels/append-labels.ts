import sql from "sql-template-tag";
import { v7 as newId } from "uuid";
import { invalid } from "@/lib/core/errors";
import { withoutTexts, type Field, type LabelContent, type LabelValue } from "@/lib/core/review/label";
import {
  disputeOf,
  isSettlementChallenged,
  labelsAnswering,
  numberOf,
  standingOf,
  valuesFor,
  type StoredLabel,
} from "@/lib/core/review/standing";
import { outputIdOf } from "@/lib/core/score/target";
import { mean } from "@/lib/core/stats/moments";
import type { Db, Label, Scenario } from "@/lib/platform/database/client";
import { insertRows } from "../../insert-rows";
import { labelHistories } from "../../labels/histories";
import { targetColumnOf } from "../../labels/target-column";
import { readThemes, withEarlierNames } from "../../labels/theme-names";
import { query } from "../../query";
import { erasedAmong } from "../../scores/erased-targets";
import { noteNewScores } from "../../traces/note-changes";
import type { OpenedReview } from "../find-review";
import { notifyIfFinishedBy } from "../notify-if-finished";
import { markThemes, type ScenarioLabels } from "./mark-themes";

export interface NewLabel extends StoredLabel {
  id?: string;
  scenario: Scenario;
}

export function checkSides({ isPairwise }: OpenedReview, { highlights }: LabelContent): void {
  if (highlights?.some(({ side }) => !!side !== isPairwise))
    throw invalid(
      isPairwise ? "Give each highlight a side, A or B." : "Only a pair's highlights have a side.",
    );
}

/**
 * Adds each label that differs from its rater's last, and updates its scenario and the human series. The caller holds
 * the review's lock. Returns the number added.
 */
export async function appendLabels(tx: Db, review: OpenedReview, labels: NewLabel[]): Promise<number> {
  const histories: Map<string, StoredLabel[]> = await labelHistories(tx, {
    scenarioId: { in: labels.map(({ scenario }) => scenario.id) },
  });
  const rows: Label[] = [];
  const changed = new Map<string, ScenarioLabels>();

  const isErased = await erasedAmong(
    tx,
    labels.map(({ scenario }) => scenario),
  );
  const themes = labels.some(({ content }) => content.highlights) && (await readThemes(tx, review.teamId));
  const textFieldIds = new Set(review.fields.filter(({ type }) => type === "text").map(({ id }) => id));

  for (const { id = newId(), scenario, raterId, kind, content: given } of labels) {
    checkSides(review, given);
    // Its author may have read the output before it was erased, and quoted it.
    const written = isErased(scenario) ? withoutTexts(given, textFieldIds) : given;
    const history = histories.get(scenario.id) ?? [];
    const last = history.findLast(
      (label) => label.kind === kind && (kind === "settlement" || label.raterId === raterId),
    );
    const content = themes && last ? withEarlierNames(written, last.content, themes) : written;
    const text = JSON.stringify(content);
    // A save that is sent again after a lost reply must add nothing.
    const isRepeat = JSON.stringify(last?.content) === text;
    // A repeat does count when an editor upholds a settlement that a rater has since challenged.
    if (isRepeat && !(kind === "settlement" && isSettlementChallenged(review.fields, history))) continue;

    history.push({ raterId, kind, content });
    histories.set(scenario.id, history);
    changed.set(scenario.id, { scenario, history });
    const owner = { teamId: review.teamId, reviewId: review.id, scenarioId: scenario.id };
    rows.push({
      id,
      ...owner,
      raterId,
      kind,
      revision: history.length,
      content: text,
      createdAt: new Date(),
    });
  }

  if (rows.length > 0) {
    await markThemes(tx, review.teamId, [...changed.values()]);
    await insertRows(tx, "Label", rows);
    await notifyIfFinishedBy(tx, [review], () => updateScenarios(tx, review.fields, [...changed.values()]));
    await updateScores(tx, review, [...changed.values()]);
  }
  return rows.length;
}

async function updateScenarios(tx: Db, fields: Field[], changes: ScenarioLabels[]): Promise<void> {
  const rows = changes.map(({ scenario, history }) => ({
    id: scenario.id,
    labelCount: standingOf(history).ratings.length,
    ...disputeOf(fields, history),
  }));
  await tx.$executeRaw`
    UPDATE "Scenario" s SET "labelCount" = r."labelCount", disputed = r.disputed, settled = r.settled
    FROM json_populate_recordset(NULL::"Scenario", ${JSON.stringify(rows)}::text::json) r
    WHERE s.id = r.id AND s.id = ANY(${rows.map(({ id }) => id)}::uuid[])`;
}

async function updateScores(tx: Db, review: OpenedReview, changes: ScenarioLabels[]): Promise<void> {
  // A question may have been added since the review was read. None of these labels answers it.
  const where = { reviewId: review.id, definitionId: { in: review.fields.map(({ id }) => id) } };
  const rows = (await tx.series.findMany({ where })).flatMap(
    ({ id: seriesId, definitionId, experimentId }) => {
      const field = review.fields.find(({ id }) => id === definitionId);
      const isOther = review.isPairwise && experimentId === review.otherExperimentId;
      // Each side of a pair has a series of how often it won.
      const toNumber = (value: LabelValue) =>
        review.isPairwise || !field ? Number(value === (isOther ? "B" : "A")) : numberOf(field, value);

      return changes.map(({ scenario, history }) => {
        const labels = labelsAnswering(definitionId, standingOf(history));
        const ratings = (field ? valuesFor(field, labels) : []).map(toNumber);
        const score =
          ratings.length > 0
            ? { status: "graded", number: mean(ratings), ratings: JSON.stringify(ratings) }
            : labels.every(({ content }) => content.cannotJudge)
              ? { status: "skipped", comment: "Nobody could judge it." }
              : { status: "pending" };
        const { attemptId, otherAttemptId, traceId } = scenario;
        return { seriesId, attemptId: isOther ? otherAttemptId : attemptId, traceId, ...score };
      });
    },
  );

  const column = targetColumnOf(review);
  await query(
    tx,
    sql`
    UPDATE "Score" s SET status = r.status, number = r.number, ratings = r.ratings, comment = r.comment
    FROM json_populate_recordset(NULL::"Score", ${JSON.stringify(rows)}::text::json) r
    WHERE s.${column} = r.${column} AND s."seriesId" = r."seriesId" AND s.${column} = ANY(${rows.map(outputIdOf)}::uuid[])`,
  );
  await noteNewScores(tx, review.teamId, rows);
}

import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { readLabel, type LabelContent, type LabelKind } from "@/lib/core/review/label";
import { turnSides } from "@/lib/core/review/preference";
import { id } from "@/lib/core/schemas/common";
import { editedAt, labelContent } from "@/lib/core/schemas/review";
import type { Db, Scenario } from "@/lib/platform/database/client";
import { useCase, type Context } from "../../use-case";
import { findScenario, lockOpenReview } from "../find-review";
import { hiddenScenarioIds } from "../hidden-labels";
import { ownRaterId } from "../raters";
import { appendLabels } from "./append-labels";
import { writeDraft } from "./save-draft";

/** Stores one label by the caller. `andThen` joins the same transaction. */
export async function storeLabel(
  context: Context,
  { scenarioId, kind, content: given }: { scenarioId: string; kind: LabelKind; content: LabelContent },
  andThen?: (tx: Db, scenario: Scenario, raterId: string) => Promise<void>,
): Promise<void> {
  const { scenario, review } = await findScenario(context, scenarioId);
  if (kind === "settlement" && (await hiddenScenarioIds(context, { id: scenarioId })).has(scenarioId))
    throw invalid("This review is blind. Label the scenario before you settle it.");
  const { content, errors } = readLabel(review.fields, turnSides(given, review.fields, scenario.swapped));
  const faulty = review.fields.find(({ id }) => errors[id]);
  if (faulty) throw invalid(`${faulty.name}: ${errors[faulty.id]}`, `content.values.${faulty.id}`);

  const raterId = await ownRaterId(context);
  await context.db.$transaction(async (tx) => {
    await lockOpenReview(tx, review.id);
    if ((await tx.attempt.count({ where: { id: scenario.attemptId, status: "succeeded" } })) === 0) {
      throw invalid("This scenario has no output to label yet.");
    }
    await appendLabels(tx, review, [{ scenario, raterId, kind, content }]);
    await andThen?.(tx, scenario, raterId);
  });
}

/** A label is taken even where others have filled the scenario meanwhile: work that was done is never turned away. */
export const saveLabel = useCase({
  permission: "review.annotate",
  input: z.strictObject({
    scenarioId: id,
    content: labelContent,
    editedAt: editedAt.default(() => Date.now()),
  }),
  run: ({ editedAt, ...label }, context) =>
    storeLabel(context, { ...label, kind: "rating" }, async (tx, scenario, raterId) => {
      await writeDraft(tx, scenario, raterId, null, editedAt);
      await tx.scenarioHold.deleteMany({ where: { scenarioId: scenario.id, raterId } });
    }),
});

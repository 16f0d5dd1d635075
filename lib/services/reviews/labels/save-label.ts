import { z } from "zod";
import { AppError, invalid } from "@/lib/core/errors";
import { askedOf, MOST_BASED_ON, readLabel, type LabelKind } from "@/lib/core/review/label";
import { editedAt, labelContent } from "@/lib/core/review/label-schema";
import { swapSides } from "@/lib/core/review/preference";
import { id } from "@/lib/core/values/schemas";
import type { Db, Scenario } from "@/lib/platform/database/client";
import { hiddenScenarioIds } from "../../labels/hidden-labels";
import { labelHistories, type LabelRecord } from "../../labels/histories";
import { useCase, type Context } from "../../use-case";
import { findScenario, lockOpenReview } from "../find-review";
import { ownRaterId } from "../raters";
import { appendLabels } from "./append-labels";
import { countLabelled } from "./count-labelled";
import { requireAuthor, writeDraft } from "./save-draft";

export const labelInput = z.strictObject({
  scenarioId: id,
  content: labelContent,
  /** The sender makes this id, so that a save can be sent again if its reply was lost. */
  labelId: id.optional(),
  /** The labels that the author has seen or sent. Without this, the save replaces whatever is there. */
  basedOn: z.array(id).max(MOST_BASED_ON).optional(),
  authorId: id.optional(),
});

type GivenLabel = z.output<typeof labelInput> & { kind: LabelKind };

const CLASHES: Record<LabelKind, string> = {
  rating: "You have labelled it in another tab or on another device.",
  settlement: "Its labels or its settlement have changed since you began.",
};

/** Refuses a save whose author has not seen the latest label: their own for a rating, or anyone's for a settlement. */
function refuseIfUnseen(
  history: LabelRecord[],
  { kind, content, basedOn }: GivenLabel,
  raterId: string,
): void {
  const last = history.findLast(
    (label) => kind === "settlement" || (label.kind === kind && label.raterId === raterId),
  );
  if (!basedOn || !last || basedOn.includes(last.id)) return;

  const saysTheSame = last.kind === kind && JSON.stringify(last.content) === JSON.stringify(content);
  if (!saysTheSame) throw new AppError("revision_conflict", CLASHES[kind]);
}

/** Stores one label by the caller. `andThen` runs in the same transaction. A repeat of the last label is `isUnchanged`. */
export async function storeLabel(
  context: Context,
  given: GivenLabel,
  andThen?: (tx: Db, scenario: Scenario, raterId: string) => Promise<void>,
): Promise<{ labelled: number; isUnchanged?: true }> {
  const { scenarioId, kind, labelId } = given;
  requireAuthor(context, given.authorId);
  const { scenario, review } = await findScenario(context, scenarioId);
  if (kind === "settlement" && (await hiddenScenarioIds(context, { id: scenarioId })).has(scenarioId))
    throw invalid("This review is blind. Label the scenario before you settle it.");
  const { content, errors } = readLabel(
    askedOf(review.fields, given.content),
    swapSides(given.content, review.fields, scenario.swapped),
  );
  const faulty = review.fields.find(({ id }) => errors[id]);
  if (faulty) throw invalid(`${faulty.name}: ${errors[faulty.id]}`, `content.values.${faulty.id}`);

  const raterId = await ownRaterId(context);
  const isStored = await context.db.$transaction(async (tx) => {
    // This label has arrived before, so the save succeeds whatever has happened since.
    if (labelId && (await tx.label.count({ where: { id: labelId, scenarioId } })) > 0) return true;

    await lockOpenReview(tx, review.id);
    const history = (await labelHistories(tx, { scenarioId })).get(scenarioId) ?? [];
    refuseIfUnseen(history, { ...given, content }, raterId);
    const { attemptId } = scenario;
    if (attemptId && (await tx.attempt.count({ where: { id: attemptId, status: "succeeded" } })) === 0)
      throw invalid("This scenario has no output to label yet.");
    const added = await appendLabels(tx, review, [{ id: labelId, scenario, raterId, kind, content }]);
    await andThen?.(tx, scenario, raterId);
    return added > 0;
  });
  return {
    labelled: await countLabelled(context.db, review.id, raterId),
    isUnchanged: isStored ? undefined : true,
  };
}

/** A label is accepted even if others have filled the scenario meanwhile, so that no finished work is refused. */
export const saveLabel = useCase({
  permission: "review.annotate",
  input: labelInput.extend({ editedAt: editedAt.default(() => Date.now()) }),
  run: ({ editedAt, ...label }, context) =>
    storeLabel(context, { ...label, kind: "rating" }, async (tx, scenario, raterId) => {
      await writeDraft(tx, scenario, raterId, null, editedAt);
      await tx.scenarioHold.deleteMany({ where: { scenarioId: scenario.id, raterId } });
    }),
});

import { v7 as newId } from "uuid";
import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { LabelContent } from "@/lib/core/review/label";
import { editedAt, labelContent } from "@/lib/core/review/label-schema";
import { swapSides } from "@/lib/core/review/preference";
import { id } from "@/lib/core/values/schemas";
import type { Db, Scenario } from "@/lib/platform/database/client";
import { isErased } from "../../scores/erased-targets";
import { useCase, type Context } from "../../use-case";
import { findScenario } from "../find-review";
import { holdExpiry } from "../holds";
import { ownRaterId } from "../raters";

/** The later edit wins, in whichever order they arrive. A null content says that the edit became a label, or was discarded. */
export async function writeDraft(
  db: Db,
  scenario: Scenario,
  raterId: string,
  content: LabelContent | null,
  editedAt: number,
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "LabelDraft" AS d (id, "teamId", "scenarioId", "raterId", content, "editedAt")
    VALUES (${newId()}::uuid, ${scenario.teamId}::uuid, ${scenario.id}::uuid, ${raterId}::uuid,
            ${content && JSON.stringify(content)}, ${new Date(editedAt).toISOString()}::timestamptz)
    ON CONFLICT ("scenarioId", "raterId") DO UPDATE SET content = excluded.content, "editedAt" = excluded."editedAt"
    WHERE d."editedAt" < excluded."editedAt" OR (d."editedAt" = excluded."editedAt" AND excluded.content IS NULL)`;
}

/** A page sends waiting work automatically, and by then someone else may have signed in on that browser. */
export function requireAuthor({ userId }: Context, authorId: string | undefined): void {
  if (authorId !== undefined && authorId !== userId)
    throw new AppError("authentication_failed", "Someone else is signed in on this browser.");
}

/** Even a closed review accepts drafts, so that closing one loses nobody's typing. */
export const saveDraft = useCase({
  permission: "review.annotate",
  input: z.strictObject({
    scenarioId: id,
    content: labelContent.nullable(),
    editedAt,
    authorId: id.optional(),
  }),
  async run({ scenarioId, content, editedAt, authorId }, context) {
    requireAuthor(context, authorId);
    const { db } = context;
    const { scenario, review } = await findScenario(context, scenarioId);
    const raterId = await ownRaterId(context);

    await writeDraft(
      db,
      scenario,
      raterId,
      content && !(await isErased(db, scenario)) ? swapSides(content, review.fields, scenario.swapped) : null,
      editedAt,
    );
    await db.scenarioHold.updateMany({
      where: { scenarioId, raterId, expiresAt: { gt: new Date() } },
      data: { expiresAt: holdExpiry() },
    });
  },
});

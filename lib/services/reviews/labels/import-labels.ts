import { z } from "zod";
import { uploadedFile } from "@/lib/core/dataset/import";
import { AppError, invalid } from "@/lib/core/errors";
import type { LabelContent } from "@/lib/core/review/label";
import { MAX_LABELS, postedLabels } from "@/lib/core/review/schema";
import { id } from "@/lib/core/values/schemas";
import { formatCount, plural } from "@/lib/core/values/text";
import { tableOfDocument } from "@/lib/files/json-records";
import { labelsFromTable } from "@/lib/files/labels";
import type { Table } from "@/lib/files/table";
import type { Db } from "@/lib/platform/database/client";
import { CHUNK, chunksInTurns, chunksOf } from "../../chunks";
import { labelHistories } from "../../labels/histories";
import { readThemes, withCurrentThemes } from "../../labels/theme-names";
import { readUpload } from "../../uploads/read-upload";
import { useCase, type Context } from "../../use-case";
import { findReview, lockOpenReview, type OpenedReview } from "../find-review";
import { appendLabels } from "./append-labels";
import { matchLabels, type MatchedLabel } from "./match-labels";
import { isRaterOf, withRaterIds } from "./named-raters";

export const importLabels = useCase({
  permission: "review.manage",
  input: z.strictObject({ reviewId: id, file: uploadedFile }),
  run: async ({ reviewId, file }, context) =>
    storeLabels(context, await findReview(context, reviewId), await readUpload(file)),
});

export const postLabels = useCase({
  permission: "review.manage",
  input: postedLabels,
  run: async ({ reviewId, labels }, context) =>
    storeLabels(context, await findReview(context, reviewId), tableOfDocument(labels)),
});

/**
 * Checks every label before it stores any. A large file is then stored in several transactions, so that it holds nobody
 * up. If that is cut short, importing it again adds the rest.
 */
async function storeLabels(context: Context, review: OpenedReview, table: Table) {
  const { db } = context;
  const rows = labelsFromTable(table, review.fields);
  if (rows.length > MAX_LABELS)
    throw invalid(`A file can hold at most ${formatCount(MAX_LABELS)} labels. Import it in parts.`);
  await db.$transaction((tx) => lockOpenReview(tx, review.id));

  const fresh: MatchedLabel[] = [];
  for (const chunk of chunksOf(await matchLabels(db, review, rows)))
    fresh.push(...(await newAmong(db, review, chunk)));
  // Settlements go last, so that they rule on the file's ratings wherever they stand in the file.
  fresh.sort((a, b) => Number(a.kind === "settlement") - Number(b.kind === "settlement"));

  let added = 0;
  try {
    for await (const chunk of chunksInTurns(fresh, context, Math.ceil(CHUNK / review.fields.length)))
      added += await db.$transaction(async (tx) => {
        await lockOpenReview(tx, review.id);
        // Someone may have labelled since the check.
        const labels = await withRaterIds(tx, review.teamId, await newAmong(tx, review, chunk));
        return appendLabels(tx, review, labels);
      });
  } catch (error) {
    if (added === 0 || !(error instanceof AppError)) throw error;
    const rest = `The import stopped after ${plural(added, "label")}. Importing the file again adds the rest.`;
    throw new AppError(error.code, `${error.message} ${rest}`);
  }
  if (review.blind) await unassignImporter(db, review.id, context.userId);
  return { added, unchanged: rows.length - added };
}

/** Leaves out a label that was imported before, even if it has been overruled since. It never changes a member's own. */
async function newAmong(db: Db, review: OpenedReview, labels: MatchedLabel[]): Promise<MatchedLabel[]> {
  const histories = await labelHistories(db, {
    scenarioId: { in: labels.map(({ scenario }) => scenario.id) },
  });
  const themes = await readThemes(db, review.teamId);
  const textOf = (content: LabelContent) => JSON.stringify(withCurrentThemes(content, themes));

  return labels.filter((label) => {
    const history = histories.get(label.scenario.id) ?? [];
    const own = history.filter(({ rater, kind }) => kind === label.kind && isRaterOf(label, rater));
    const known = label.userId ? own : own.slice(-1);
    if (known.some(({ content }) => textOf(content) === textOf(label.content))) return false;
    if (label.userId && own.length > 0)
      throw invalid(
        `The label on ${label.place} differs from the one that ${label.rater} gave here. Only they can change it.`,
      );
    return true;
  });
}

/**
 * Unassigns the importer, who has read the labels and would otherwise have them hidden. Once others have labelled
 * here, the importer stays assigned, and so blind to theirs.
 */
async function unassignImporter(db: Db, reviewId: string, userId: string): Promise<void> {
  if (await db.label.findFirst({ where: { reviewId, rater: { userId: { not: null } } } })) return;
  await db.reviewer.deleteMany({ where: { reviewId, rater: { userId } } });
}

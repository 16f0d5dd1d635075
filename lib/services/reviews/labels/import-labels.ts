import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/schemas/common";
import { uploadedFile } from "@/lib/core/schemas/import";
import { formatCount, quote } from "@/lib/core/text";
import { labelsFromTable, type LabelRow } from "@/lib/files/labels";
import { readTable } from "@/lib/files/read-table";
import type { Db } from "@/lib/platform/database/client";
import { chunksOf } from "../../insert-rows";
import { useCase } from "../../use-case";
import { findReview, lockOpenReview, type OpenedReview } from "../find-review";
import { appendLabels, type NewLabel } from "./append-labels";

/** They are stored in one transaction, which holds up the embedded database while it lasts. */
const MAX_LABELS = 20_000;

/** All of a file's labels or none. Its raters are names, and need not be users. */
export const importLabels = useCase({
  permission: "review.manage",
  input: z.strictObject({ reviewId: id, file: uploadedFile }),
  async run({ reviewId, file }, context) {
    const review = await findReview(context, reviewId);
    const rows = labelsFromTable(readTable(file), review.fields);
    if (rows.length > MAX_LABELS)
      throw invalid(`A file can hold at most ${formatCount(MAX_LABELS)} labels. Import it in parts.`);

    return context.db.$transaction(async (tx) => {
      await lockOpenReview(tx, reviewId);
      let added = 0;
      for (const chunk of chunksOf(await resolveRows(tx, review, rows)))
        added += await appendLabels(tx, review, chunk);
      return { added, unchanged: rows.length - added };
    });
  },
});

async function resolveRows(
  tx: Db,
  { id: reviewId, teamId }: OpenedReview,
  rows: LabelRow[],
): Promise<NewLabel[]> {
  const scenarios = await tx.scenario.findMany({
    where: { reviewId },
    include: {
      attempt: { select: { status: true, repetition: true, revision: { select: { caseId: true } } } },
    },
  });
  const byCase = new Map(
    scenarios.map((scenario) => [
      `${scenario.attempt.repetition} ${scenario.attempt.revision.caseId}`,
      scenario,
    ]),
  );

  // An export names members by email. Their labels come back as they went out, and are not counted twice.
  const members = await tx.label.findMany({
    where: { reviewId, rater: { userId: { not: null } } },
    include: { rater: { include: { user: true } } },
  });
  const memberEmails = new Set(members.map(({ rater }) => rater.user?.email));
  const given = new Set(
    members.map(
      ({ scenarioId, kind, rater, content }) => `${scenarioId} ${kind} ${rater.user?.email} ${content}`,
    ),
  );

  const raterIds = new Map<string, string>();
  const labels: NewLabel[] = [];
  for (const { place, caseId, repetition, rater: name, kind, content } of rows) {
    const scenario = byCase.get(`${repetition} ${caseId}`);
    if (scenario?.attempt.status !== "succeeded")
      throw invalid(`The id ${quote(caseId)} on ${place} has no output in this review.`);

    if (given.has(`${scenario.id} ${kind} ${name.toLowerCase()} ${JSON.stringify(content)}`)) continue;
    if (memberEmails.has(name.toLowerCase()))
      throw invalid(
        `The label on ${place} is in the name of ${name}, who labels here. Only they can give or change theirs.`,
      );

    const data = { teamId, name, userId: null };
    const raterId =
      raterIds.get(name) ??
      ((await tx.rater.findFirst({ where: data })) ?? (await tx.rater.create({ data }))).id;
    raterIds.set(name, raterId);
    labels.push({ scenario, raterId, kind, content });
  }
  return labels;
}

import { z } from "zod";
import { uploadedFile } from "@/lib/core/dataset/import";
import { ERASED } from "@/lib/core/erasure/erased";
import { invalid } from "@/lib/core/errors";
import type { LabelContent } from "@/lib/core/review/label";
import { MAX_LABELS, postedLabels } from "@/lib/core/review/schema";
import { asText, parseJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { formatCount, preview, quote } from "@/lib/core/values/text";
import { tableOfDocument } from "@/lib/files/json-records";
import { labelsFromTable, type LabelRow } from "@/lib/files/labels";
import type { Table } from "@/lib/files/table";
import type { Db, Rater } from "@/lib/platform/database/client";
import { readOutputs } from "../../attempts/read-outputs";
import { chunksOf } from "../../insert-rows";
import { labelHistories } from "../../labels/histories";
import { lockThemes, withCurrentThemes } from "../../labels/theme-names";
import { storedForms } from "../../traces/team-masks";
import { readUpload } from "../../uploads/read-upload";
import { useCase, type Context } from "../../use-case";
import { findReview, lockOpenReview, type OpenedReview } from "../find-review";
import { ratersFor } from "../raters";
import { scenarioIdsOf } from "../scenario-ids";
import { appendLabels, type NewLabel } from "./append-labels";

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

/** Stores all of a table's labels or none. Its raters are names, and need not be users. */
function storeLabels(context: Context, review: OpenedReview, table: Table) {
  const rows = labelsFromTable(table, review.fields);
  if (rows.length > MAX_LABELS)
    throw invalid(`A file can hold at most ${formatCount(MAX_LABELS)} labels. Import it in parts.`);

  return context.db.$transaction(async (tx) => {
    await lockOpenReview(tx, review.id);
    let added = 0;
    for (const chunk of chunksOf(await resolveRows(tx, review, rows)))
      added += await appendLabels(tx, review, chunk);
    if (review.blind) await unassignImporter(tx, review.id, context.userId);
    return { added, unchanged: rows.length - added };
  });
}

/**
 * Unassigns the importer, who has read the labels and would otherwise have them hidden. Once others have labelled
 * here, the importer stays assigned, and so blind to theirs.
 */
async function unassignImporter(tx: Db, reviewId: string, userId: string): Promise<void> {
  if (await tx.label.findFirst({ where: { reviewId, rater: { userId: { not: null } } } })) return;
  await tx.reviewer.deleteMany({ where: { reviewId, rater: { userId } } });
}

/** How many outputs are held in memory at once. */
const CHECKED_AT_ONCE = 100;

/** Refuses a passage of an output whose quote is not where it says. */
async function checkPassages(tx: Db, labels: (NewLabel & { place: string })[]): Promise<void> {
  const quoting = labels.flatMap(({ scenario, content: { highlights = [] }, place }) => {
    const passages = highlights.flatMap(({ passage, side }) =>
      passage?.part === "output" ? { ...passage, side } : [],
    );
    return passages.length > 0 ? { ...scenario, passages, place } : [];
  });

  for (const chunk of chunksOf(quoting, CHECKED_AT_ONCE))
    for (const { target, stored, other } of await readOutputs(tx, chunk, ["output"]))
      for (const { start, end, quote: quoted, side } of target.passages) {
        const text = asText(parseJson((side === "B" ? other : stored)?.output ?? "null"));
        if (quoted !== ERASED && [...text].slice(start, end).join("") !== quoted)
          throw invalid(
            `On ${target.place}, the output does not have ${quote(preview(quoted))} from ${start} to ${end}. Count code points, from 0.`,
          );
      }
}

async function resolveRows(tx: Db, review: OpenedReview, rows: LabelRow[]): Promise<NewLabel[]> {
  const { id: reviewId, teamId } = review;
  const scenarios = await tx.scenario.findMany({ where: { reviewId } });
  const outputs = await readOutputs(tx, scenarios, ["caseId", "repetition", "status"]);
  const idOf = await scenarioIdsOf(tx, review);
  const byCase = new Map(
    outputs
      .filter(({ stored }) => stored.status === "succeeded")
      .map(({ target, stored }) => [`${stored.repetition} ${idOf(target, stored)}`, target]),
  );

  // An export names members, former ones too, by email, and one person must not count as two raters.
  const members = await tx.user.findMany({
    where: { memberships: { some: { teamId } } },
    select: { id: true, email: true },
  });
  async function raterNamed(name: string) {
    const known = await tx.rater.findFirst({ where: { teamId, user: { email: name.toLowerCase() } } });
    if (known) return known;
    const member = members.find(({ email }) => email === name.toLowerCase());
    const data = { teamId, name, userId: null };
    const [rater] = member
      ? await ratersFor(tx, teamId, [member.id])
      : [await tx.rater.findFirst({ where: data })];
    return rater ?? (await tx.rater.create({ data }));
  }

  const histories = await labelHistories(tx, { reviewId });
  const themes = await lockThemes(tx, teamId);
  const textOf = (content: LabelContent) => JSON.stringify(withCurrentThemes(content, themes));
  const raters = new Map<string, Rater>();
  const labels: (NewLabel & { place: string })[] = [];

  for (const { place, caseId, repetition, rater: name, kind, content } of rows) {
    const withId = (id: string) => byCase.get(`${repetition} ${id}`);
    const scenario = withId(caseId) ?? (await storedForms(tx, teamId, caseId)).map(withId).find(Boolean);
    if (!scenario) throw invalid(`The id ${quote(caseId)} on ${place} has no output in this review.`);

    const rater = raters.get(name) ?? (await raterNamed(name));
    raters.set(name, rater);

    // Skip a label that was imported before, even if it has been overruled since.
    const own =
      histories.get(scenario.id)?.filter((label) => label.raterId === rater.id && label.kind === kind) ?? [];
    const known = rater.userId ? own : own.slice(-1);
    if (known.some((label) => textOf(label.content) === textOf(content))) continue;
    if (rater.userId && own.length > 0)
      throw invalid(
        `The label on ${place} differs from the one that ${name} gave here. Only they can change it.`,
      );

    labels.push({ scenario, raterId: rater.id, kind, content, place });
  }
  await checkPassages(tx, labels);
  // Settlements go last, so that they rule on the file's ratings wherever they stand in the file.
  return labels.toSorted((a, b) => Number(a.kind === "settlement") - Number(b.kind === "settlement"));
}

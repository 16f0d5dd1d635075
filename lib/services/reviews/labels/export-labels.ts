import { z } from "zod";
import type { Json } from "@/lib/core/json";
import { standingOf } from "@/lib/core/review/standing";
import { id } from "@/lib/core/schemas/common";
import { writeTable, type Download } from "@/lib/files/write-table";
import { CHUNK } from "../../insert-rows";
import { useCase, type Context } from "../../use-case";
import { findReview, type OpenedReview } from "../find-review";
import { hiddenFrom } from "../hidden-labels";
import { labelHistories } from "./histories";

/** Every label that the caller may see, earlier revisions too. In a pair, A is the baseline whichever side it was shown on. */
export const exportLabels = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ reviewId: id, format: z.enum(["csv", "jsonl"]) }),
  async run({ reviewId, format }, context): Promise<Download> {
    const review = await findReview(context, reviewId);
    const columns = [
      "id",
      "repetition",
      "rater",
      "kind",
      "current",
      "time",
      ...review.fields.map(({ name }) => name),
      "cannot_judge",
      "note",
      "corrected",
      ...(review.isPairwise ? ["shown_as_a"] : []),
    ];
    const isPartial = await context.db.scenario.findFirst({ where: { reviewId, ...hiddenFrom(context) } });
    const name = `${review.name} labels${isPartial ? ", without those hidden from you" : ""}`;
    return writeTable(name, format, columns, rowsOf(context, review));
  },
});

async function* rowsOf(
  context: Context,
  { id: reviewId, teamId, scenarioCount, fields, isPairwise }: OpenedReview,
): AsyncGenerator<(Json | undefined)[][]> {
  const { db } = context;
  const users = await db.user.findMany({
    where: { raters: { some: { teamId } } },
    select: { id: true, email: true },
  });
  const emails = new Map<string | null, string>(users.map(({ id, email }) => [id, email]));

  for (let from = 0; from < scenarioCount; from += CHUNK) {
    const scenarios = await db.scenario.findMany({
      where: { reviewId, position: { gte: from, lt: from + CHUNK }, NOT: hiddenFrom(context) },
      orderBy: { position: "asc" },
      select: {
        id: true,
        swapped: true,
        attempt: { select: { repetition: true, revision: { select: { caseId: true } } } },
      },
    });
    const histories = await labelHistories(db, { scenarioId: { in: scenarios.map(({ id }) => id) } });

    yield scenarios.flatMap(({ id, swapped, attempt }) => {
      const history = histories.get(id) ?? [];
      const { ratings, settlement } = standingOf(history);
      return history.map((label) => {
        const { rater, kind, createdAt, content } = label;
        const isCurrent = label === settlement || ratings.includes(label);
        const who = [
          attempt.revision.caseId,
          attempt.repetition,
          emails.get(rater.userId) ?? rater.name,
          kind,
          isCurrent,
          createdAt.toISOString(),
        ];
        return [
          ...who,
          ...fields.map((field) => content.values[field.id]),
          content.cannotJudge,
          content.note,
          content.corrected,
          ...(isPairwise ? [swapped ? "candidate" : "baseline"] : []),
        ];
      });
    });
  }
}

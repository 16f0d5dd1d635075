import { z } from "zod";
import { calling, archiving, command, listing, route, streaming } from "@/app/_api/operation";
import { byAge, cursorOf, newestFirst } from "@/app/_api/paging";
import { download } from "@/app/_support/http";
import { postedLabels, reviewRequest } from "@/lib/core/review/schema";
import { id } from "@/lib/core/values/schemas";
import { count, created } from "@/lib/core/web/api";
import { mediaTypes } from "@/lib/files/write-table";
import { archiveReview } from "@/lib/services/archive/archive";
import { closeReview } from "@/lib/services/reviews/close-review";
import { reviewWithDefinitions } from "@/lib/services/reviews/create/review-definitions";
import { getReview } from "@/lib/services/reviews/get-review";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { postLabels } from "@/lib/services/reviews/labels/import-labels";
import { listReviews } from "@/lib/services/reviews/list-reviews";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";

const reviewRecord = z.object({
  id,
  name: z.string(),
  isPairwise: z.boolean(),
  isClosed: z.boolean(),
  progress: z.object({ scenarios: count, done: count, labels: count, wanted: count }),
});

export const reviewRoutes = [
  route({
    at: "POST /evaluation/reviews",
    summary:
      "Create a review. It calls nothing. One of a subject also needs evaluation.execute and agent.test",
    input: reviewRequest,
    fields: {
      snapshotIds: "subject",
      "source.experimentId": "experimentId",
      "source.otherExperimentId": "otherExperimentId",
    },
    status: 201,
    data: created,
    ...calling(reviewWithDefinitions),
  }),
  listing({
    at: "GET /evaluation/reviews",
    summary: "List reviews",
    input: byAge,
    row: reviewRecord,
    ...newestFirst(listReviews),
  }),
  route({
    at: "GET /evaluation/reviews/{id}",
    summary: "Read a review and its progress",
    uses: [getReview, getReviewReport],
    input: z.strictObject({ id }),
    data: reviewRecord.extend({
      definitionIds: z.array(id),
      experimentId: id
        .nullable()
        .describe("Its human scores are this experiment's. It needs evaluation.read."),
    }),
    async run({ id: reviewId }, caller) {
      const review = await getReview(caller, { reviewId });
      const { progress, results } = await getReviewReport(caller, { reviewId });
      return {
        ...review,
        progress,
        definitionIds: review.fields.map((field) => field.id),
        experimentId: results?.experimentId ?? null,
      };
    },
  }),
  listing({
    at: "GET /evaluation/reviews/{reviewId}/scenarios",
    summary: "List a review's scenarios, in the order in which they are dealt",
    uses: [listScenarios],
    input: z.strictObject({ reviewId: id, limit: byAge.shape.limit, cursor: cursorOf(/^\d{1,9}$/) }),
    row: z.object({
      id: z.string().describe("With `repetition`, what a label names it by."),
      repetition: count,
      input: z.string().describe("The start of it."),
      output: z.string().nullable().describe("The start of it. Null for a pair, and before Run."),
      labelCount: count,
    }),
    async run({ reviewId, limit: size, cursor = "0" }, caller) {
      const { rows, total } = await listScenarios(caller, { reviewId, size, after: Number(cursor) });
      return {
        rows: rows.map((row) => ({ ...row, id: row.caseId })),
        next: total > rows.length ? String(rows.at(-1)?.number) : undefined,
      };
    },
  }),
  archiving("a review", "/evaluation/reviews", archiveReview),
  command({
    at: "POST /evaluation/reviews/{reviewId}/close",
    summary: "Close a review, or reopen it",
    input: z.strictObject({ reviewId: id, closed: z.boolean().default(true) }),
    ...calling(closeReview),
  }),
  route({
    at: "POST /evaluation/reviews/{reviewId}/labels",
    summary: "Add labels. One that is refused refuses them all. Sending them again adds only what is missing",
    input: postedLabels,
    data: z.object({ added: count, unchanged: count }),
    ...calling(postLabels),
  }),
  streaming({
    at: "GET /evaluation/reviews/{reviewId}/labels",
    summary: "Download every label",
    uses: [exportLabels],
    input: z.strictObject({ reviewId: id, format: z.enum(["jsonl", "csv"]).default("jsonl") }),
    reply: mediaTypes("jsonl", "csv"),
    run: async (input, caller) => download(await exportLabels(caller, input)),
  }),
];

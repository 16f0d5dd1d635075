import { z } from "zod";
import { traceSelectionSchema } from "@/lib/core/production/filter";
import { definitionOfQuestion, questionName } from "@/lib/core/review/question-schema";
import { name, requestKey } from "@/lib/core/values/schemas";
import { idempotent } from "../../request-key";
import { useCase } from "../../use-case";
import { usualReviewers } from "../raters";
import { reviewTraces, sampleTraces } from "./review-traces";

/** Creates a blind review that asks the usual reviewers one question of yes or no about each trace. */
export const sendTracesToReview = useCase({
  permission: ["review.manage", "evaluation.read"],
  input: z.strictObject({ selection: traceSelectionSchema, name, question: questionName, requestKey }),
  run: idempotent("review of traces", async ({ selection, name, question }, context, storeReply) => {
    const reviewerIds = await usualReviewers(context);
    const definitions = [definitionOfQuestion({ name: question, type: "boolean", direction: "higher" })];
    return reviewTraces(
      context,
      { name, guidelines: "", reviewerIds, labelsPerScenario: 1 },
      await sampleTraces(context, selection),
      { definitions, storeReply },
    );
  }),
});

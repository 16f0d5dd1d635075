import { randomInt } from "node:crypto";
import type { z } from "zod";
import { uploadedFile } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { logMapping } from "@/lib/core/production/log-columns";
import { PREFERENCE } from "@/lib/core/review/preference";
import { definitionOfQuestion } from "@/lib/core/review/question-schema";
import { reviewInput, type ReviewSource, type Sample } from "@/lib/core/review/schema";
import type { Definition } from "@/lib/core/score/scores";
import { requestKey } from "@/lib/core/values/schemas";
import { storable } from "@/lib/core/values/text";
import { hashOf } from "@/lib/files/content-hash";
import { onceForKey, type StoreReply } from "../../request-key";
import { describeSample, pickAttempts, type Pick } from "../../results/pick-attempts";
import { useCase, type Context } from "../../use-case";
import { ratersFor } from "../raters";
import { finishedExperiment, onDemandExperiment } from "./experiment-sources";
import { importedTraces, reviewTraces, sampleTraces } from "./review-traces";
import { storeReview } from "./store-review";

const input = reviewInput.safeExtend({ file: uploadedFile.optional(), mapping: logMapping.optional() });

async function experimentsOf(
  context: Context,
  source: Exclude<ReviewSource, { kind: "traces" | "file" }>,
  name: string,
) {
  if (source.kind === "agent")
    return { first: await onDemandExperiment(context, name, source), second: null };

  const first = await finishedExperiment(context, source.experimentId, "source.experimentId");
  if (source.kind === "experiment") return { first, second: null };

  const field = "source.otherExperimentId";
  const second = await finishedExperiment(context, source.otherExperimentId, field);
  if (first.id === second.id || first.datasetId !== second.datasetId)
    throw invalid("Choose another experiment on the same dataset.", field);
  return { first, second };
}

export const createReview = useCase({
  permission: ["review.manage", "evaluation.read"],
  input: input.safeExtend({ requestKey }),
  run({ requestKey, ...given }, context) {
    const { file } = given;
    const request = { ...given, file: file && { ...file, bytes: hashOf(file.bytes) } };
    return onceForKey<{ id: string }>(context, "review", requestKey, request, (storeReply) =>
      makeReview(given, context, { storeReply }),
    );
  },
});

interface Extras {
  /** An alternative to the input's `questions`. */
  definitions?: Definition[];
  /** Attempts to leave out of the sample. */
  except?: ReadonlySet<string>;
  /** Shows a pair's outputs one at a time, each with the questions, in place of side by side. */
  isOfBothSides?: boolean;
  storeReply?: StoreReply<{ id: string }>;
}

/** Turns each pair into two targets in a row. Their order is random, so that it does not tell the sides apart. */
function bothSidesOf(pairs: Pick[], otherExperimentId: string) {
  return pairs.flatMap(({ attemptId, otherAttemptId, hasOutput }) => {
    const sides = [
      { attemptId, hasOutput },
      { attemptId: otherAttemptId, hasOutput, experimentId: otherExperimentId },
    ];
    return randomInt(2) === 1 ? sides.reverse() : sides;
  });
}

/** Creates a review without calling any agent, whatever its source. */
export async function makeReview(
  given: z.output<typeof input>,
  context: Context,
  { definitions = given.questions.map(definitionOfQuestion), except, isOfBothSides, storeReply }: Extras = {},
) {
  const { db, teamId } = context;
  const { source, name, guidelines, reviewerIds, labelsPerScenario, blind, showExpected, showTrace } = given;
  // Check the reviewers before anything is made, so that a refusal leaves nothing behind.
  await ratersFor(db, teamId, reviewerIds);

  if (source.kind === "traces" || source.kind === "file") {
    const traces =
      source.kind === "file"
        ? importedTraces(context, given.file, given.mapping)
        : sampleTraces(context, source.selection);
    return reviewTraces(context, given, await traces, { definitions, storeReply });
  }

  const { first, second } = await experimentsOf(context, source, name);
  const sample: Sample = "sample" in source ? source.sample : { by: "all" };
  const picks = await pickAttempts(db, first, second, sample, except);
  if (!picks.some(({ hasOutput }) => hasOutput))
    throw invalid("That picks no output, so there would be nothing to review.");

  const note = describeSample(sample);
  const review = {
    teamId,
    name,
    guidelines,
    labelsPerScenario,
    blind,
    showExpected,
    showTrace,
    reviewerIds,
    experimentId: first.id,
    sampling: sample.by === "cases" ? "filter" : sample.by,
    samplingNote: note && storable(note),
  };
  const shown = !second
    ? { definitions, targets: picks }
    : isOfBothSides
      ? { definitions, targets: bothSidesOf(picks, second.id), isOfBothSides }
      : { definitions: [PREFERENCE], targets: picks, otherExperimentId: second.id };
  return storeReview(db, { ...review, ...shown }, storeReply);
}

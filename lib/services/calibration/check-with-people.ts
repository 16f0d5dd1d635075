import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import { id, integerBetween, name } from "@/lib/core/schemas/common";
import { reviewInput } from "@/lib/core/schemas/review";
import { clip, quote } from "@/lib/core/text";
import { audit } from "../audit/audit";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluator, findEvaluatorVersion } from "../evaluators/find-evaluator";
import { evaluatorConfigOf } from "../evaluators/versions";
import { findExperiment } from "../experiments/find-experiment";
import { makeReview } from "../reviews/create/create-review";
import { usualReviewers } from "../reviews/raters";
import { found, useCase } from "../use-case";

/** Makes a blind review of a random sample of what a pass graded, which asks people what the evaluator was asked. */
export const sendSampleToReview = useCase({
  permission: ["review.manage", "evaluation.read"],
  input: z.strictObject({ passId: id, size: integerBetween(1, 1_000_000).default(50) }),
  async run({ passId, size }, context) {
    const { db, teamId } = context;
    const pass = found(
      await db.gradingPass.findFirst({ where: { id: passId, teamId }, include: { series: true } }),
      "pass",
    );
    const version = await findEvaluatorVersion(db, teamId, pass.evaluatorVersionId);
    const { name, question } = version.evaluator;
    const { options } = plainDefinition(version.definition);
    const config = evaluatorConfigOf(version);
    const criteria =
      config.kind === "judge" ? [config.rubric, config.checklist?.map((item) => `- ${item}`).join("\n")] : [];

    const { experimentId } = pass.series;
    const sample = { by: "random", size };
    const review = parseInput(reviewInput, {
      name: `Check of ${clip(name, 70)}, version ${version.version}`,
      guidelines: clip(criteria.filter(Boolean).join("\n\n"), 49_000),
      reviewerIds: await usualReviewers(context),
      showExpected: true,
      ...(pass.baselineId
        ? { source: { kind: "pair", experimentId: pass.baselineId, otherExperimentId: experimentId, sample } }
        : {
            source: { kind: "experiment", experimentId, sample },
            questions: [
              { name: question, ...(options ? { type: "single_choice", options } : { type: "boolean" }) },
            ],
          }),
    });

    // The same size draws the same cases, and people would label them twice.
    const { caseCount, repetitions } = await findExperiment(db, teamId, experimentId);
    const open = await db.review.findFirst({
      where: {
        ...{ teamId, name: review.name, closedAt: null, archivedAt: null },
        experimentId: pass.baselineId ?? experimentId,
        otherExperimentId: pass.baselineId && experimentId,
        scenarioCount: { gte: Math.min(size, caseCount) * repetitions },
      },
      select: { id: true },
    });
    return open ?? makeReview(review, context);
  },
});

/** Chooses which of people's questions the evaluator is checked against. */
export const setCalibrationQuestion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ evaluatorId: id, question: name }),
  async run({ evaluatorId, question }, context) {
    const evaluator = await findEvaluator(context.db, context.teamId, evaluatorId);
    await context.db.$transaction(async (tx) => {
      await tx.evaluator.update({ where: { id: evaluatorId }, data: { question } });
      await audit(
        tx,
        context,
        "evaluators",
        `Had ${quote(evaluator.name)} checked against the question ${quote(question)}`,
      );
    });
  },
});

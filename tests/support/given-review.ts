import { expect } from "vitest";
import { createReview } from "@/lib/services/reviews/create/create-review";
import { getReview } from "@/lib/services/reviews/get-review";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { echoCases, range } from "./files";
import {
  givenAdmin,
  givenAgent,
  givenDataset,
  givenMember,
  givenProvider,
  givenRecorded,
  launch,
} from "./given";

export const GOOD = { name: "Good", type: "boolean" };

/** A review of `source`, with new reviewers assigned to it. */
export async function givenReview(admin, source, { reviewers: count = 2, ...settings } = {}) {
  const reviewers = await Promise.all(range(count).map(() => givenMember(admin.teamId, "reviewer")));
  const questions = source.kind === "pair" ? [] : [GOOD];
  const { id: reviewId } = await createReview(admin, {
    name: "Review",
    source,
    questions,
    reviewerIds: reviewers.map(({ userId }) => userId),
    ...settings,
  });

  const { fields } = await getReview(admin, { reviewId });
  const pages = await Promise.all([1, 2].map((page) => listScenarios(admin, { reviewId, page })));
  const contentOf = (answers, rest) => ({
    values: Object.fromEntries(answers.map((value, index) => [fields[index].id, value])),
    ...rest,
  });

  return {
    ...{ admin, reviewers, reviewId, fields, contentOf },
    scenarioIds: pages.flatMap(({ rows }) => rows.map(({ id }) => id)),
    label: (actor, scenarioId, answers, rest) =>
      saveLabel(actor, { scenarioId, content: contentOf(answers, rest) }),
    report: (actor = admin) => getReviewReport(actor, { reviewId }),
  };
}

/** Finished experiments on one dataset. Each of `outputs` gives an agent's output for a case's number. */
export async function givenFinished(count, outputs = [(n) => `answer ${n}`], plan) {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(count));
  const snapshotIds = [];
  for (const [index, output] of outputs.entries()) {
    snapshotIds.push(
      await givenRecorded(
        admin,
        range(count).map((n) => ({ id: `c${n}`, output: output(n) })),
        { name: `Secret agent ${index}` },
      ),
    );
  }

  const experiments = await launch(admin, {
    datasetId,
    snapshotIds,
    evaluatorIds: [],
    ...(await plan?.(admin)),
  });
  for (const experiment of experiments) await experiment.settled();
  return { admin, experiments };
}

export const allOf = ({ experimentId }, sample = { by: "all" }) => ({
  kind: "experiment",
  experimentId,
  sample,
});

export async function givenOutputsToReview(count, settings) {
  const { admin, experiments } = await givenFinished(count);
  return { ...(await givenReview(admin, allOf(experiments[0]), settings)), experiment: experiments[0] };
}

/** A review whose outputs come from an app on loopback, when Run is pressed. */
export async function givenOnDemand(answer = ({ body }) => ({ body: { text: body.question } })) {
  const admin = await givenAdmin();
  const app = await givenProvider(admin, answer, { kind: "http" });
  const source = {
    kind: "agent",
    datasetId: await givenDataset(admin, echoCases(3)),
    snapshotId: await givenAgent(admin, { kind: "http", connection: app.connectionId, output: "text" }),
  };
  const review = await givenReview(admin, source);
  const [scenarioId] = review.scenarioIds;

  return {
    ...{ ...review, app, source, scenarioId },
    async ran(actor = review.reviewers[0]) {
      await expect.poll(async () => (await getScenario(actor, { scenarioId })).state).not.toBe("running");
      return getScenario(actor, { scenarioId });
    },
  };
}

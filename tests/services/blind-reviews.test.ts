import { expect, test } from "vitest";
import { getAttemptRecord, listAttemptRecords } from "@/lib/services/attempts/attempt-records";
import { getAttempt } from "@/lib/services/attempts/get-attempt";
import { listAttempts } from "@/lib/services/attempts/list-attempts";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { exportResults } from "@/lib/services/results/export-results";
import { summarizeExperiment } from "@/lib/services/results/summarize-experiment";
import { closeReview } from "@/lib/services/reviews/close-review";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { getReview } from "@/lib/services/reviews/get-review";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { settleScenario } from "@/lib/services/reviews/labels/settle-scenario";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { queryOf } from "../support/compare";
import { downloaded, fileOf, recordsIn } from "../support/files";
import { givenMember } from "../support/given";
import { givenJudge, graded } from "../support/given-judge";
import { allOf, givenFinished, givenReview } from "../support/given-review";
import { says } from "../support/provider";

/** An editor is assigned, and two others have disagreed on both scenarios. A judge passed both outputs. */
async function givenLabelledByOthers(settings) {
  const { admin, experiments } = await givenFinished(2);
  const { versionId } = await givenJudge(admin, () => says({ score: 90 }));
  await graded(admin, experiments[0], versionId);

  const editor = await givenMember(admin.teamId, "editor");
  const others = [
    admin,
    await givenMember(admin.teamId, "editor"),
    await givenMember(admin.teamId, "editor"),
  ];
  const review = await givenReview(admin, allOf(experiments[0]), {
    reviewerIds: [editor.userId],
    labelsPerScenario: 5,
    ...settings,
  });
  for (const scenarioId of review.scenarioIds) {
    for (const [index, other] of others.entries())
      await review.label(other, scenarioId, [index === 0], { note: "Theirs" });
  }
  return { ...review, editor, versionId, experimentId: experiments[0].experimentId };
}

/** For each place where labels can be read, of how many scenarios it tells the actor. */
async function scenariosShown(actor, { reviewId, scenarioIds, experimentId, versionId, report }) {
  const count = (items, holds) => items.filter(holds).length;
  const hasHuman = ({ scores }) => Array.isArray(scores[1].cell) || scores[1].status === "graded";
  const listed = async (filter) => (await listScenarios(actor, { reviewId, filter })).rows;
  const attempts = (await listAttempts(actor, { experimentId })).rows;
  const each = (read) => Promise.all(attempts.map(({ id }) => read(actor, { attemptId: id })));
  const scenarios = await Promise.all(
    scenarioIds.map((scenarioId) => getScenario(actor, { scenarioId, reveal: true })),
  );
  const labels = await recordsIn(await downloaded(await exportLabels(actor, { reviewId, format: "jsonl" })));
  const results = await downloaded(await exportResults(actor, { experimentId, format: "json" }));
  const { traces } = JSON.parse(new TextDecoder().decode(results.bytes)).score;
  const overview = await report(actor);
  const calibration = await getCalibration(actor, { evaluatorVersionId: versionId });

  return {
    scenario: count(scenarios, ({ revealed }) => revealed?.ratings.length > 0),
    list: count(await listed("all"), (row) => row.isDisputed || row.labels.length > 0),
    disagreements: (await listed("disputed")).length,
    overview: overview.labels.disputed,
    overviewRaters: Math.max(0, ...overview.labels.raters.map((rater) => rater.count)),
    overviewResults: overview.results.series[0].coverage.graded,
    labelExport: new Set(labels.map(({ id }) => id)).size,
    attemptList: count(attempts, hasHuman),
    attemptFilter: (await listAttempts(actor, { experimentId, filter: "not_passing" })).total,
    attempt: count(await each(getAttempt), hasHuman),
    apiAttempt: count(await each(getAttemptRecord), hasHuman),
    apiAttempts: count((await listAttemptRecords(actor, { experimentId })).rows, hasHuman),
    resultExport: count(traces, ({ scores }) => scores[1].value !== null),
    summary: (await summarizeExperiment(actor, { experimentId }))[1].coverage.graded,
    calibration: calibration.total + calibration.split,
  };
}

async function expectShown(actor, review, count) {
  const shown = await scenariosShown(actor, review);
  expect(shown).toEqual(Object.fromEntries(Object.keys(shown).map((place) => [place, count])));
}

test("an assigned editor reads a scenario's labels nowhere until they have labelled it, or the review closes", async () => {
  const review = await givenLabelledByOthers();
  const { admin, editor, reviewId, scenarioIds, label, contentOf } = review;
  await expectShown(editor, review, 0);
  await expectShown({ ...editor, scopes: ["evaluation.read", "review.read"] }, review, 0);
  await expectShown(await givenMember(admin.teamId, "viewer"), review, 2);
  await expect(
    settleScenario(editor, { scenarioId: scenarioIds[0], content: contentOf([true]) }),
  ).rejects.toThrow("Label the scenario before");

  await label(editor, scenarioIds[0], [false]);
  await expectShown(editor, review, 1);
  expect(await getReview(editor, { reviewId })).toMatchObject({ hiddenScenarios: 1 });

  await closeReview(admin, { reviewId, closed: true });
  await expectShown(editor, review, 2);
});

test("an editor who is not assigned loses sight of the scenarios that are dealt to them", async () => {
  const review = await givenLabelledByOthers({ reviewerIds: [] });
  await expectShown(review.editor, review, 2);
  await dealScenarios(review.editor, { reviewId: review.reviewId });
  await expectShown(review.editor, review, 0);
});

test("an import does not show its importer what other members have said", async () => {
  const review = await givenLabelledByOthers();
  const file = fileOf("labels.csv", "id,rater,label\nc0,Vendor,true");
  await importLabels(review.editor, { reviewId: review.reviewId, file });
  await expectShown(review.editor, review, 0);
});

test("a review that is not blind hides nothing", async () => {
  const review = await givenLabelledByOthers({ blind: false });
  await expectShown(review.editor, review, 2);
});

test("a comparison leaves out the pairs that its reader has yet to label", async () => {
  const { admin, experiments } = await givenFinished(3, [() => "one", () => "other"]);
  const [first, second] = experiments;
  const source = { ...allOf(first), kind: "pair", otherExperimentId: second.experimentId };
  const editor = await givenMember(admin.teamId, "editor");
  const { scenarioIds, label } = await givenReview(admin, source, { reviewerIds: [editor.userId] });
  for (const scenarioId of scenarioIds) await label(admin, scenarioId, ["A"]);
  await label(editor, scenarioIds[0], ["A"]);

  async function gradedFor(actor) {
    const { result } = await compareExperiments(actor, queryOf(first, second));
    const { baseline, candidate } = result.contests[0].series[0].coverage;
    return [baseline.graded, candidate.graded];
  }
  expect([await gradedFor(editor), await gradedFor(admin)]).toEqual([
    [1, 1],
    [3, 3],
  ]);
});

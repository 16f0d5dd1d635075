import { expect, test } from "vitest";
import { markdownOf } from "@/lib/core/compare/markdown";
import { runtime } from "@/lib/platform/runtime";
import { archiveReview } from "@/lib/services/archive/archive";
import { sendSampleToReview } from "@/lib/services/calibration/send-sample";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { getComparisonRecord } from "@/lib/services/compare/comparison-record";
import { setGate } from "@/lib/services/releases/gates";
import { reviewRelease } from "@/lib/services/releases/review-release";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { postLabels } from "@/lib/services/reviews/labels/import-labels";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { queryOf } from "../support/compare";
import { downloaded, range } from "../support/files";
import { givenMember } from "../support/given";
import { givenJudge, graded } from "../support/given-judge";
import { allOf, givenFinished, givenReview } from "../support/given-review";
import { says } from "../support/provider";

const CASES = 120;

/** Both agents are right on the even cases. The judge also passes whatever is long, as all the candidate's outputs are. */
async function givenBiasedJudge() {
  const answer = (n) => (n % 2 === 0 ? "is-right" : "is-wrong");
  const { admin, experiments } = await givenFinished(CASES, [answer, (n) => `${answer(n)} at-length`]);
  const { versionId, evaluatorId } = await givenJudge(admin, (prompt) =>
    says({ score: /is-right|at-length/.test(prompt) ? 90 : 10 }),
  );
  for (const experiment of experiments) await graded(admin, experiment, versionId);
  const [baseline, experimentId] = experiments.map((experiment) => experiment.experimentId);
  return {
    ...{ admin, experiments, evaluatorId },
    compare: async () => (await compareExperiments(admin, queryOf(...experiments))).result,
    summary: async (rest) => (await getComparisonRecord(admin, { baseline, experimentId, ...rest })).summary,
  };
}

async function scenariosOf(admin, reviewId) {
  const pages = await Promise.all(range(5).map((n) => listScenarios(admin, { reviewId, page: n + 1 })));
  return pages.flatMap(({ rows }) => rows);
}

const labelOf = ({ caseId }) => ({ id: caseId, rater: "Rater", Good: parseInt(caseId.slice(1)) % 2 === 0 });

test("one blind review of both sides overrules a judge that favours one of them", async () => {
  const { admin, experiments, compare, summary } = await givenBiasedJudge();
  const before = await compare();
  expect(before.verdict).toBe("better");
  expect(before.contests[0].series[0].people).toEqual({
    corrected: null,
    labelledCases: 0,
    labelsToSettle: 30,
  });
  expect(await summary({ corrected: true })).toMatchObject({ verdict: "incomplete", corrected: null });

  const reviewer = await givenMember(admin.teamId, "reviewer");
  const request = { passId: before.baselinePassId, comparedWithId: experiments[1].experimentId, size: 40 };
  const { id: reviewId } = await sendSampleToReview(admin, request);
  expect(await sendSampleToReview(admin, request)).toEqual({ id: reviewId });

  const scenarios = await scenariosOf(admin, reviewId);
  expect(scenarios).toHaveLength(80);
  const shown = await Promise.all(scenarios.map(({ id }) => getScenario(reviewer, { scenarioId: id })));
  expect(JSON.stringify(shown)).not.toContain("Secret agent");
  const firsts = shown
    .filter((_, n) => n % 2 === 0)
    .map(({ outputs }) => JSON.stringify(outputs).includes("at-length"));
  expect(new Set(firsts).size).toBe(2);

  const labels = scenarios.map(labelOf);
  await postLabels(admin, { reviewId, labels: labels.slice(0, 59) });
  expect(await summary()).toMatchObject({ verdict: "better", corrected: null });
  expect(await postLabels(admin, { reviewId, labels })).toEqual({ added: 21, unchanged: 59 });

  // People found no difference on any case, so the half-width is t(38) × √(2 / 38 / 40).
  expect(await summary()).toMatchObject({
    ...{ verdict: "unclear", difference: 0.5 },
    corrected: {
      ...{ difference: 0, verdict: "unclear", labelledCases: 40 },
      interval: [expect.closeTo(-0.0734, 4), expect.closeTo(0.0734, 4)],
    },
  });
  const after = await compare();
  expect(after.headline.sentence).toMatch(
    /^The judge says \+50.* points, but it favours Secret agent 1.*: checked against 40 cases that people labelled, there is no clear difference \(−7.3 to \+7.3\)$/,
  );
  expect(markdownOf("A", after)).toContain("| Good (corrected by people) |");
  expect(after.caveats).toContainEqual(expect.stringMatching(/^Good by people in “.+” is provisional/));
  expect((await experiments[0].series())[0].corrected).toMatchObject({
    figure: expect.closeTo(0.5, 9),
    labelledCases: 40,
  });

  const { results } = await getReviewReport(admin, { reviewId });
  expect(results.comparedIds).toEqual(experiments.map(({ experimentId }) => experimentId));
  const { bytes } = await downloaded(await exportLabels(admin, { reviewId, format: "jsonl" }));
  const rows = Buffer.from(bytes)
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows.map(({ agent }) => agent.includes("agent 1"))).toEqual(
    rows.map(({ output }) => output.includes("at-length")),
  );
  expect(await postLabels(admin, { reviewId, labels: rows })).toEqual({ added: 0, unchanged: 80 });

  const more = await scenariosOf(admin, (await sendSampleToReview(admin, request)).id);
  expect(new Set([...scenarios, ...more].map(({ caseId }) => caseId)).size).toBe(160);
});

test("labels picked by a filter, or of the first cases of a review of all, correct nothing", async () => {
  const { admin, experiments, summary } = await givenBiasedJudge();
  async function label(sample, count) {
    for (const experiment of experiments) {
      const { reviewId } = await givenReview(admin, allOf(experiment, sample));
      await postLabels(admin, {
        reviewId,
        labels: (await scenariosOf(admin, reviewId)).slice(0, count).map(labelOf),
      });
    }
    return (await summary()).corrected;
  }

  expect(await label({ by: "filter", search: "is-" }, CASES)).toBeNull();
  expect(await label({ by: "all" }, 60)).toBeNull();
  expect(await label({ by: "random", size: 35 }, 35)).toMatchObject({ labelledCases: 35 });
  expect(await label({ by: "all" }, CASES)).toMatchObject({ labelledCases: CASES });
});

test("a release does not pass on a judge that people contradict, even once their review is archived", async () => {
  const { admin, experiments, evaluatorId } = await givenBiasedJudge();
  const { dataset, agent } = await experiments[1].settled();
  const { id: snapshotId } = await runtime().db.snapshot.findFirstOrThrow({ where: { agentId: agent.id } });
  const series = { sourceKind: "judge", evaluatorId };
  await setGate(admin, { agentId: agent.id, datasetId: dataset.id, series, floor: 0.9 });
  const floor = async () =>
    (await reviewRelease(admin, { agentId: agent.id, snapshotId })).checks.find(
      ({ code }) => code === "floor",
    );
  expect(await floor()).toMatchObject({ outcome: "holds" });

  const { reviewId } = await givenReview(admin, allOf(experiments[1], { by: "random", size: 40 }));
  await postLabels(admin, { reviewId, labels: (await scenariosOf(admin, reviewId)).map(labelOf) });
  expect(await floor()).toMatchObject({
    outcome: "fails",
    sentence: expect.stringContaining("corrected by people"),
  });
  await archiveReview(admin, { id: reviewId, archived: true });
  expect(await floor()).toMatchObject({ outcome: "fails" });
});

test("a later review of one side does not come between the two sides of a check", async () => {
  const { admin, experiments, compare } = await givenBiasedJudge();
  const request = {
    passId: (await compare()).baselinePassId,
    comparedWithId: experiments[1].experimentId,
    size: 30,
  };
  const { id: reviewId } = await sendSampleToReview(admin, request);
  await postLabels(admin, { reviewId, labels: (await scenariosOf(admin, reviewId)).map(labelOf) });
  await givenReview(admin, allOf(experiments[0]));

  const people = (await compare()).contests[0].series.filter(({ source }) => source === "human");
  expect(people).toMatchObject([{ review: { id: reviewId }, pairedCases: 30, estimate: { difference: 0 } }]);
});

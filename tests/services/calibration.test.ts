import { expect, test } from "vitest";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { sendSampleToReview } from "@/lib/services/calibration/send-sample";
import { setCalibrationQuestion } from "@/lib/services/calibration/set-question";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { closeReview } from "@/lib/services/reviews/close-review";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { getReview } from "@/lib/services/reviews/get-review";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { settleScenario } from "@/lib/services/reviews/labels/settle-scenario";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { queryOf } from "../support/compare";
import { fileOf, range } from "../support/files";
import { givenMember } from "../support/given";
import { caseIn, givenJudge, graded } from "../support/given-judge";
import { allOf, givenFinished, givenReview } from "../support/given-review";
import { says } from "../support/provider";

const calibration = (admin, evaluatorVersionId) => getCalibration(admin, { evaluatorVersionId });

test("a judge is set against the settled label or else the majority, with what cannot count shown apart", async () => {
  const { admin, experiments } = await givenFinished(7);
  const scores = [90, 90, 10, 10, 90, "none", 90];
  const { versionId, evaluatorId, config } = await givenJudge(admin, (prompt) =>
    says({ score: scores[caseIn(prompt)] }),
  );
  await graded(admin, experiments[0], versionId);
  expect(await experiments[0].series()).toMatchObject([{ judgeCheck: { labelled: 0 } }]);

  const { reviewers, scenarioIds, label, contentOf } = await givenReview(admin, allOf(experiments[0]), {
    reviewers: 3,
  });
  const votes = [
    [true, true, false],
    [false, false, true],
    [false],
    [false, false, false],
    [true, false],
    [true],
  ];
  for (const [index, answers] of votes.entries())
    for (const [rater, answer] of answers.entries())
      await label(reviewers[rater], scenarioIds[index], [answer]);
  await settleScenario(admin, {
    scenarioId: scenarioIds[3],
    content: contentOf([true], { note: "It is right after all." }),
  });

  expect(await calibration(admin, versionId)).toMatchObject({
    ...{ agree: 2, total: 4, kappa: 0, unreadable: 1, split: 1 },
    interval: [expect.closeTo(0.15, 2), expect.closeTo(0.85, 2)],
    confusion: [
      [1, 1],
      [1, 1],
    ],
    disagreements: {
      rows: [
        { caseId: "c1", people: "Fail", evaluator: "Pass", comment: "Because." },
        { caseId: "c3", people: "Pass", evaluator: "Fail", notes: ["It is right after all."] },
      ],
    },
  });
  expect((await experiments[0].series())[0].judgeCheck.labelled).toBe(4);

  // The labels are of the outputs, so they check a new version as soon as it has graded them.
  const second = await saveEvaluator(admin, {
    evaluatorId,
    name: "Renamed",
    config: { ...config, passAt: 5 },
  });
  expect((await calibration(admin, second.versionId)).total).toBe(0);
  await graded(admin, experiments[0], second.versionId);
  expect(await calibration(admin, second.versionId)).toMatchObject({
    confusion: [
      [2, 0],
      [2, 0],
    ],
  });
});

test("a filter's sample and another question check nothing, until that question is chosen", async () => {
  const { admin, experiments } = await givenFinished(2);
  const { versionId, evaluatorId } = await givenJudge(admin, () => says({ score: 90 }));
  await graded(admin, experiments[0], versionId);

  const filtered = await givenReview(admin, allOf(experiments[0], { by: "filter", search: "answer" }));
  await filtered.label(admin, filtered.scenarioIds[0], [true]);
  const stars = await givenReview(admin, allOf(experiments[0]), {
    questions: [{ name: "Stars", type: "integer", min: 1, max: 5, passAt: 4 }],
  });
  await stars.label(admin, stars.scenarioIds[0], [3]);

  expect(await calibration(admin, versionId)).toMatchObject({ total: 0, questions: ["Good", "Stars"] });
  expect((await listEvaluators(admin, {})).rows).toMatchObject([{ judgeCheck: { labelled: 0 } }]);
  await setCalibrationQuestion(admin, { evaluatorId, question: "Stars" });
  expect(await calibration(admin, versionId)).toMatchObject({ agree: 0, total: 1 });
});

test.each([
  [{ scale: "score" }, { score: 90 }, true],
  [
    { scale: "choice", options: [{ label: "Kind", passes: true }, { label: "Rude" }] },
    { choice: "Rude" },
    "Rude",
  ],
])(
  "one button makes a blind review of a random sample that asks what a judge of %j was asked",
  async (config, verdict, answer) => {
    const { admin, experiments } = await givenFinished(20);
    const reviewer = await givenMember(admin.teamId, "reviewer");
    const { versionId } = await givenJudge(admin, () => says(verdict), config);
    const { passId } = await graded(admin, experiments[0], versionId);

    const { id: reviewId } = await sendSampleToReview(admin, { passId, size: 5 });
    const { fields, scenarioCount, blind } = await getReview(reviewer, { reviewId });
    const [scenarioId] = (await dealScenarios(reviewer, { reviewId })).scenarioIds;
    expect([scenarioCount, blind]).toEqual([5, true]);
    expect(JSON.stringify(await getScenario(reviewer, { scenarioId, reveal: true }))).not.toContain(
      "Because.",
    );

    await saveLabel(reviewer, { scenarioId, content: { values: { [fields[0].id]: answer } } });
    expect(await calibration(admin, versionId)).toMatchObject({ agree: 1, total: 1 });
  },
);

test.each([false, true])(
  "a pairwise judge is checked on the same pairs, also by a review with the sides exchanged: %s",
  async (isFlipped) => {
    const { admin, experiments } = await givenFinished(6, [() => "poor", () => "fine"]);
    const { versionId } = await givenJudge(
      admin,
      (prompt) => says({ choice: caseIn(prompt) < 4 ? "B" : "tie" }),
      { scale: "pairwise", oneOrder: true },
    );
    await graded(admin, experiments[1], versionId, experiments[0]);

    const [first, second] = isFlipped ? experiments.toReversed() : experiments;
    const source = { ...allOf(first), kind: "pair", otherExperimentId: second.experimentId };
    const { scenarioIds, label } = await givenReview(admin, source);
    for (const scenarioId of scenarioIds) {
      const { outputs } = await getScenario(admin, { scenarioId });
      await label(admin, scenarioId, [outputs[0].output.raw === "fine" ? "A" : "B"]);
    }

    expect(await calibration(admin, versionId)).toMatchObject({
      agree: 4,
      total: 6,
      confusion: [
        [0, 0, 0],
        [0, 4, 2],
        [0, 0, 0],
      ],
    });
    expect((await experiments[1].series())[0].judgeCheck.labelled).toBe(6);
  },
);

test("a judge that people disagree with is warned of, and its open check is not made twice", async () => {
  const { admin, experiments } = await givenFinished(30, [() => "a", () => "b"]);
  const { versionId } = await givenJudge(admin, (prompt) => says({ score: 100 * (caseIn(prompt) % 2) }));
  const [{ passId }] = [
    await graded(admin, experiments[0], versionId),
    await graded(admin, experiments[1], versionId),
  ];
  const { id: reviewId } = await sendSampleToReview(admin, { passId });
  expect(await sendSampleToReview(admin, { passId })).toEqual({ id: reviewId });

  const rows = range(30).map((n) => `c${n},Vendor,${n % 2 ? "no" : "yes"}`);
  await importLabels(admin, { reviewId, file: fileOf("labels.csv", ["id,rater,Good", ...rows].join("\n")) });
  const { result } = await compareExperiments(admin, queryOf(...experiments));
  expect(result.caveats).toContainEqual(expect.stringContaining("too little to be relied on"));
});

test.each([false, true])(
  "a further sample has only outputs with no label, side by side: %s",
  async (isPair) => {
    const { admin, experiments } = await givenFinished(7, [() => "a", () => "b"]);
    const { versionId } = await givenJudge(
      admin,
      () => says({ score: 90, choice: "A" }),
      isPair ? { scale: "pairwise" } : {},
    );
    const { passId } = await graded(admin, experiments[1], versionId, isPair ? experiments[0] : undefined);

    async function draw(labelled) {
      const [{ id: reviewId }, again] = await Promise.all(
        range(2).map(() => sendSampleToReview(admin, { passId, size: 3, requestKey: `${drawn.length}` })),
      );
      expect(again.id).toBe(reviewId);

      const { name, fields } = await getReview(admin, { reviewId });
      const { rows } = await listScenarios(admin, { reviewId });
      for (const { id: scenarioId } of rows.slice(0, labelled))
        await saveLabel(admin, { scenarioId, content: { values: { [fields[0].id]: isPair ? "A" : true } } });
      drawn.push({ reviewId, name, cases: rows.map(({ caseId }) => caseId) });
    }
    const drawn = [];
    for (const labelled of [3, 2, 1]) await draw(labelled);

    expect(drawn.flatMap(({ cases }) => cases).sort()).toEqual(range(7).map((n) => `c${n}`));
    expect(drawn.map(({ name }) => name)).toEqual(
      ["", ", sample 2", ", sample 3"].map((end) => `Check of Good, version 1${end}`),
    );
    expect((await calibration(admin, versionId)).total).toBe(6);
    await expect(sendSampleToReview(admin, { passId })).rejects.toThrow("has a label already");

    await closeReview(admin, { reviewId: drawn[1].reviewId, closed: true });
    await draw(0);
    expect(drawn[3].cases).toEqual([drawn[1].cases[2]]);
  },
);

test("a sample's guidelines say in words what the judge's template inserts", async () => {
  const { admin, experiments } = await givenFinished(1);
  const { versionId } = await givenJudge(admin, () => says({ score: 90 }), {
    rubric: "It answers {{ question | upcase }} as {{expected}} does.{% if tone %}Mind the tone.{% endif %}",
    checklist: ["{{output}} is short"],
  });
  const { passId } = await graded(admin, experiments[0], versionId);

  const { id: reviewId } = await sendSampleToReview(admin, { passId });
  expect((await getReview(admin, { reviewId })).guidelines).toBe(
    "It answers [the case's question] as [the expected answer] does.[if tone:] Mind the tone. [end]\n\n- [the output] is short",
  );
});

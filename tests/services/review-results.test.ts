import { describe, expect, test } from "vitest";
import { uploadOutputs } from "@/lib/services/agents/upload-outputs";
import { archiveReview } from "@/lib/services/archive/archive";
import { compareScores } from "@/lib/services/compare/compare-scores";
import { createReview } from "@/lib/services/reviews/create/create-review";
import { getReview } from "@/lib/services/reviews/get-review";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { settleScenario } from "@/lib/services/reviews/labels/settle-scenario";
import { listReviews } from "@/lib/services/reviews/list-reviews";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { queryOf } from "../support/compare";
import { downloaded, echoCases, fileOf, range } from "../support/files";
import { givenAdmin, givenExperiment, givenMember } from "../support/given";
import { allOf, givenFinished, givenOutputsToReview, givenReview, GOOD } from "../support/given-review";

async function exported(admin, reviewId) {
  const { bytes } = await downloaded(await exportLabels(admin, { reviewId, format: "jsonl" }));
  return new TextDecoder()
    .decode(bytes)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

describe("after a settlement", () => {
  async function givenSettled() {
    const review = await givenOutputsToReview(1, { reviewers: 3 });
    const { admin, reviewId, reviewers, scenarioIds, contentOf } = review;
    const [scenarioId] = scenarioIds;
    const say = (rater, ...label) => review.label(reviewers[rater], scenarioId, ...label);
    const settle = (answer) => settleScenario(admin, { scenarioId, content: contentOf([answer]) });
    await say(0, [true]);
    await say(1, [false]);
    await settle(true);
    const queue = async () => (await listScenarios(admin, { reviewId, filter: "disputed" })).rows;
    return { ...review, say, settle, queue };
  }

  test.each([
    ["turns against it", 0, [false], {}, 1],
    ["withdraws their answer", 0, [], { cannotJudge: true }, 1],
    ["is new, and differs", 2, [false], {}, 1],
    ["comes round to it", 1, [true], {}, 0],
    ["only adds a note", 1, [false], { note: "Still no." }, 0],
  ])("a rater who %s", async (_, rater, answers, rest, waiting) => {
    const { say, queue, report } = await givenSettled();
    await say(rater, answers, rest);

    expect((await queue()).map(({ isReopened }) => isReopened)).toEqual(Array(waiting).fill(true));
    expect((await report()).labels).toMatchObject({ disputed: waiting, settled: 1 - waiting });
  });

  test("the settlement leads while it is challenged, and can be upheld", async () => {
    const { say, settle, queue, experiment } = await givenSettled();
    await say(0, [false]);
    expect(await experiment.series()).toMatchObject([{ figure: 1 }]);

    await settle(true);
    expect(await queue()).toEqual([]);
  });

  test("a file's settlement may stand above its ratings", async () => {
    const { admin, reviewId, report } = await givenOutputsToReview(1);
    const text = "id,rater,kind,Good\nc0,Lead,settlement,yes\nc0,One,rating,no\nc0,Two,rating,yes";
    await importLabels(admin, { reviewId, file: fileOf("labels.csv", text) });
    expect((await report()).labels).toMatchObject({ disputed: 0, settled: 1 });
  });
});

test.each([1, 2])("a question's bars give the result's figure, with %i repetitions", async (repetitions) => {
  const experiment = await givenExperiment({ cases: echoCases(4), repetitions });
  const { admin } = experiment;
  await experiment.settled();
  const { reviewers, scenarioIds, label, contentOf, report } = await givenReview(admin, allOf(experiment));
  const votes = [[true, true], [true, false], [true, false], [false]];
  for (const [index, answers] of votes.entries())
    for (const [rater, answer] of answers.entries())
      await label(reviewers[rater], scenarioIds[index === 3 ? scenarioIds.length - 1 : index], [answer]);
  await settleScenario(admin, { scenarioId: scenarioIds[1], content: contentOf([true]) });

  const { labels, results } = await report();
  const figure = repetitions === 1 ? 2.5 / 4 : 1.5 / 3;
  expect(results.series).toMatchObject([{ figure, split: { attempts: 1, passedOutright: 2 } }]);
  expect(labels.fields[0].distribution).toEqual([
    { label: "Yes", count: 2, split: 1, share: figure },
    { label: "No", count: 1, split: 1, share: 1 - figure },
  ]);
});

test("a comparison's bars count a split scenario as the review's do", async () => {
  const { admin, experiments } = await givenFinished(2, [() => "old", () => "new"]);
  const source = { ...allOf(experiments[0]), kind: "pair", otherExperimentId: experiments[1].experimentId };
  const { reviewId, report } = await givenReview(admin, source);
  const file = fileOf("labels.csv", "id,rater,choice\nc0,One,b\nc1,One,b\nc1,Two,a");
  await importLabels(admin, { reviewId, file });

  const [{ arms }] = await compareScores(admin, queryOf(...experiments));
  const [baseline, candidate, tie] = [
    { count: 0, split: 1, share: 0.25 },
    { count: 1, split: 1, share: 0.75 },
    { share: 0 },
  ];
  expect(arms[1].distribution).toMatchObject([baseline, tie, candidate]);
  expect((await report()).labels.fields[0].distribution).toMatchObject([baseline, candidate, tie]);
});

test("side by side, the table and the export name the agents to an editor, and never to a reviewer", async () => {
  const { admin, experiments } = await givenFinished(20, [() => "old", () => "new"]);
  const source = { ...allOf(experiments[0]), kind: "pair", otherExperimentId: experiments[1].experimentId };
  const { reviewId, reviewers, scenarioIds, label } = await givenReview(admin, source);
  const sides = [];
  for (const scenarioId of scenarioIds) {
    const { outputs } = await getScenario(reviewers[0], { scenarioId });
    sides.push(outputs[0].output.raw === "new" ? "A" : "B");
    await label(reviewers[0], scenarioId, [sides.at(-1)], { note: "Kinder" });
  }

  expect((await listScenarios(admin, { reviewId })).rows).toMatchObject(
    sides.map((side) => ({
      labels: [{ text: "Secret agent 1", note: "Kinder" }],
      shownAsA: `Secret agent ${side === "A" ? 1 : 0}`,
    })),
  );
  const { rows } = await listScenarios(reviewers[0], { reviewId });
  expect(rows.map(({ labels }) => labels[0].text)).toEqual(sides);
  expect(JSON.stringify(rows)).not.toContain("Secret agent");
  expect(JSON.stringify(await listScenarios(reviewers[1], { reviewId }))).not.toContain("Kinder");

  expect(await exported(admin, reviewId)).toMatchObject(
    range(20).map((n) => ({
      ...{ Preferred: "B", preferred_agent: "Secret agent 1" },
      ...{ baseline: "Secret agent 0", candidate: "Secret agent 1" },
      ...{ input: `q${n}`, baseline_output: "old", candidate_output: "new" },
    })),
  );
});

test.each([
  ["Good", { Good: true, input: "q0", output: "answer 0" }],
  ["output", { output: true, input: "q0", scenario_output: "answer 0" }],
])("an export has what was labelled, beside a question called %s", async (name, row) => {
  const { admin, reviewId, reviewers, scenarioIds, label } = await givenOutputsToReview(2, {
    questions: [{ ...GOOD, name }],
  });
  await label(reviewers[0], scenarioIds[0], [true]);
  expect(await exported(admin, reviewId)).toMatchObject([row]);
});

test("a file's model column is no part of the question, whatever the question's column is called", async () => {
  const admin = await givenAdmin();
  const file = fileOf(
    "log.csv",
    "customer_text,locale,Model Name,model,rating,answer\nHello,en,big,big-1,5,Hi",
  );
  const { id: reviewId } = await createReview(admin, {
    name: "Log",
    source: { kind: "file" },
    questions: [GOOD],
    file,
  });

  const [{ id: scenarioId }] = (await listScenarios(admin, { reviewId })).rows;
  expect((await getScenario(admin, { scenarioId })).input.map(({ name }) => name)).toEqual([
    "customer_text",
    "locale",
  ]);
});

test("a reviewer is told why a review of their team is closed to them", async () => {
  const { admin, reviewId, reviewers } = await givenOutputsToReview(1);
  await expect(getReview(await givenMember(admin.teamId, "reviewer"), { reviewId })).rejects.toThrow(
    "not assigned",
  );
  await expect(getReview(await givenAdmin(), { reviewId })).rejects.toThrow("no such review");
  await archiveReview(admin, { id: reviewId, archived: true });
  await expect(getReview(reviewers[0], { reviewId })).rejects.toThrow("archived");
});

describe("sent twice at once, and once more afterwards", () => {
  const thrice = async (send) => [...(await Promise.all([send(), send()])), await send()];

  test.each(["experiment", "file"])("a review of one %s is made once", async (kind) => {
    const { admin, experiments } = await givenFinished(2);
    const source =
      kind === "file"
        ? { source: { kind }, file: fileOf("log.csv", "question,answer\nHello,Hi") }
        : { source: allOf(experiments[0]) };
    const replies = await thrice(() =>
      createReview(admin, { name: "Once", questions: [GOOD], ...source, requestKey: "k" }),
    );

    const { rows } = await listReviews(admin, {});
    expect(rows).toHaveLength(1);
    expect(replies).toEqual(Array(3).fill({ id: rows[0].id }));
  });

  test("a file of outputs is stored once, and a changed one anew", async () => {
    const admin = await givenAdmin();
    const send = (output) => uploadOutputs(admin, { file: fileOf("outputs.csv", `id,output\nc0,${output}`) });
    const replies = await thrice(() => send("a"));

    expect(replies).toEqual(Array(3).fill(replies[0]));
    expect((await send("b")).id).not.toBe(replies[0].id);
  });

  test("a file of labels is added once", async () => {
    const { admin, reviewId } = await givenOutputsToReview(1);
    const file = fileOf("labels.csv", "id,rater,kind,Good\nc0,One,rating,no\nc0,Lead,settlement,yes");
    const replies = await thrice(() => importLabels(admin, { reviewId, file }));

    expect(replies.map(({ added }) => added).sort()).toEqual([0, 0, 2]);
    expect(await exported(admin, reviewId)).toHaveLength(2);
  });
});

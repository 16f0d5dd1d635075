import { expect, test } from "vitest";
import { wilsonInterval } from "@/lib/core/stats/intervals";
import { runtime } from "@/lib/platform/runtime";
import { archiveReview } from "@/lib/services/archive/archive";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { compareThemes } from "@/lib/services/compare/compare-themes";
import { listSlices } from "@/lib/services/datasets/slices/list-slices";
import { getEvaluator } from "@/lib/services/evaluators/get-evaluator";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { postLabels } from "@/lib/services/reviews/labels/import-labels";
import { makeThemeCases, makeThemeJudge, sliceTheme } from "@/lib/services/themes/act-on-theme";
import { mergeTheme, renameTheme, settleProposal } from "@/lib/services/themes/change-themes";
import { getTheme } from "@/lib/services/themes/get-theme";
import { listThemeNames, listThemes } from "@/lib/services/themes/list-themes";
import { checkThemeProposal, proposeThemes } from "@/lib/services/themes/propose-themes";
import { queryOf } from "../support/compare";
import { range } from "../support/files";
import { givenAdmin, givenEvaluator, givenMember, givenProvider } from "../support/given";
import { givenJudge, graded } from "../support/given-judge";
import { allOf, givenFinished, givenOutputsToReview, givenReview } from "../support/given-review";
import { themed, themeNamed } from "../support/given-themes";
import { givenTraces } from "../support/given-traces";
import { says } from "../support/provider";

const countsOf = async (actor) =>
  (await listThemes(actor, {})).rows.map(({ name, byPeople }) => [name, byPeople]);

/** Labels the first scenarios, each with the themes at its index. */
async function labelAll({ reviewers, scenarioIds, label }, themes) {
  for (const [index, names] of themes.entries())
    await label(reviewers[0], scenarioIds[index], [names.length === 0], themed(...names));
}

test("themes count outputs, most often first, and have a rate only from a random or a whole sample", async () => {
  const {
    admin,
    experiments: [experiment],
  } = await givenFinished(20);
  const filtered = await givenReview(admin, allOf(experiment, { by: "cases", caseIds: ["c0", "c1"] }));
  await labelAll(filtered, [["Slow"], ["Slow"]]);
  const unfinished = await givenReview(admin, allOf(experiment));
  await labelAll(unfinished, [["slow ", "Rude"], []]);
  expect(await listThemes(admin, {})).toMatchObject({
    sample: null,
    rows: [
      { name: "Slow", byPeople: 2, rate: null },
      { name: "Rude", byPeople: 1, rate: null },
    ],
  });

  const random = await givenReview(admin, allOf(experiment, { by: "random", size: 10 }));
  await labelAll(random, [["Rude"], ["Rude"], ["Rude"], [], []]);
  await random.label(random.reviewers[1], random.scenarioIds[0], [false], themed("Rude"));
  await random.label(random.reviewers[0], random.scenarioIds[5], [], { cannotJudge: true });
  await filtered.label(filtered.reviewers[1], filtered.scenarioIds[0], [false], themed("Newer"));
  const { sample, rows } = await listThemes(admin, {});
  expect(sample).toMatchObject({ id: random.reviewId, read: 5, size: 10 });
  expect(rows.map(({ name, rate }) => [name, rate?.figure])).toEqual([
    ["Rude", 0.6],
    ["Slow", 0],
    ["Newer", undefined],
  ]);
  expect(rows[0].rate.interval).toEqual(wilsonInterval(3, 5));

  await archiveReview(admin, { id: random.reviewId, archived: true });
  await unfinished.label(unfinished.reviewers[0], unfinished.scenarioIds[0], [true]);
  expect(await countsOf(admin)).toEqual([
    ["Slow", 2],
    ["Newer", 1],
    ["Rude", 0],
  ]);
});

test("whoever has still to label a scenario blind learns nothing of its themes", async () => {
  const { admin, experiments } = await givenFinished(2);
  const [editor, reviewer] = [
    await givenMember(admin.teamId, "editor"),
    await givenMember(admin.teamId, "reviewer"),
  ];
  const reviewerIds = [editor.userId, reviewer.userId];
  const { scenarioIds, label } = await givenReview(admin, allOf(experiments[0], { by: "random", size: 2 }), {
    reviewerIds,
  });
  await label(reviewer, scenarioIds[0], [false], themed("Rude"));

  const { id: themeId } = await themeNamed(admin, "Rude");
  expect(await getTheme(editor, { themeId })).toMatchObject({
    byPeople: 0,
    rate: null,
    examples: [],
    datasets: [],
  });
  await label(editor, scenarioIds[0], [true]);
  expect(await getTheme(editor, { themeId })).toMatchObject({ byPeople: 1 });
});

test("a rename and a merge rewrite no label, keep old names working, and a merge can be undone", async () => {
  const review = await givenOutputsToReview(4);
  const { admin, reviewers, scenarioIds, label } = review;
  await labelAll(review, [["Rude"], ["Curt"], ["Rude", "Curt"]]);
  const [rude, curt] = [await themeNamed(admin, "Rude"), await themeNamed(admin, "Curt")];

  await expect(renameTheme(admin, { themeId: rude.id, name: "curt" })).rejects.toThrow("Merge the two");
  for (const name of ["RUDE", "Unkind", "Rude", "Impolite"])
    await renameTheme(admin, { themeId: rude.id, name });
  await expect(renameTheme(admin, { themeId: rude.id, name: "X", basedOn: "Rude" })).rejects.toThrow(
    "renamed",
  );
  await label(reviewers[0], scenarioIds[3], [false], themed("rude"));
  await mergeTheme(admin, { themeId: curt.id, intoId: rude.id });
  await expect(mergeTheme(admin, { themeId: rude.id, intoId: curt.id })).rejects.toThrow("one theme already");
  expect(await countsOf(admin)).toEqual([["Impolite", 4]]);
  expect(await listThemeNames(reviewers[0], {})).toEqual(["Impolite"]);
  const { history } = await getScenario(reviewers[0], { scenarioId: scenarioIds[1] });
  expect(history.map(({ content }) => content.highlights[0].theme)).toEqual(["Impolite"]);
  await label(reviewers[0], scenarioIds[1], [false], { ...themed("Impolite"), note: "Saved again" });

  await mergeTheme(admin, { themeId: curt.id, intoId: null });
  expect(await countsOf(admin)).toEqual([
    ["Impolite", 3],
    ["Curt", 2],
  ]);
  await expect(getTheme(await givenAdmin(), { themeId: rude.id })).rejects.toThrow("no such theme");
});

test("two reviews that name one theme at once make one", async () => {
  const { admin, experiments } = await givenFinished(1);
  const reviews = [
    await givenReview(admin, allOf(experiments[0])),
    await givenReview(admin, allOf(experiments[0])),
  ];
  await Promise.all(reviews.map((review, index) => labelAll(review, [[["Rude", "rude"][index]]])));
  expect((await listThemes(admin, {})).total).toBe(1);
});

test("a model's themes are priced first, count only once accepted, and stay marked as its own", async () => {
  const { admin, reviewers, scenarioIds, label, experiment } = await givenOutputsToReview(4);
  const { provider, versionId } = await givenJudge(admin, (prompt) =>
    JSON.stringify(
      prompt.includes("answer 3") ? { reason: "Made it up", score: 0 } : { reason: "Splendid", score: 90 },
    ),
  );
  await graded(admin, experiment, versionId);
  for (const [index, note] of ["Already named", "Invented a rule", ""].entries())
    await label(reviewers[0], scenarioIds[index], [false], { note, ...(index === 0 && themed("Rude")) });

  provider.requests.length = 0;
  const check = await checkThemeProposal(admin, {});
  expect(check).toMatchObject({ notes: 1, reasons: 1, model: provider.model });
  expect(check.estimate.costUsd).toBeGreaterThan(0);
  expect(provider.requests).toEqual([]);

  const themes = [
    { name: "Invents", remarks: [1, 2, 2, 99] },
    { name: "rude", remarks: [1] },
    { name: "Empty", remarks: [] },
  ];
  provider.answer = () => `Here: ${JSON.stringify({ themes })}`;
  for (const _ of range(2)) expect(await proposeThemes(admin, { requestKey: "once" })).toEqual({ themes: 2 });
  expect(
    provider.requests.map(({ prompt }) => /1\. Invented a rule\n2\. Made it up\n</.test(prompt)),
  ).toEqual([true]);
  expect(await runtime().db.call.count({ where: { teamId: admin.teamId, purpose: "grading" } })).toBe(5);

  const { proposals } = await listThemes(admin, {});
  expect(proposals).toMatchObject([
    { name: "Rude", isNew: false, outputs: 1 },
    { name: "Invents", isNew: true, outputs: 2 },
  ]);
  expect(await listThemeNames(admin, {})).toEqual(["Rude"]);
  for (const { id: themeId, isNew } of proposals) await settleProposal(admin, { themeId, isAccepted: isNew });
  expect(await listThemes(admin, {})).toMatchObject({
    proposals: [],
    rows: [
      { name: "Rude", byPeople: 1, byModel: 0 },
      { name: "Invents", byPeople: 0, byModel: 2, example: { isByModel: true } },
    ],
  });
});

test("a reply that is no list of themes is refused, and its cost is counted", async () => {
  const { admin, reviewers, scenarioIds, label } = await givenOutputsToReview(1);
  await expect(checkThemeProposal(admin, {})).rejects.toThrow("needs a model");
  await givenProvider(admin, () => "I would rather not.");
  await label(reviewers[0], scenarioIds[0], [false], { note: "Curt" });
  await expect(proposeThemes(admin, {})).rejects.toThrow("cannot be read: I would rather not.");
  expect(await runtime().db.call.count({ where: { teamId: admin.teamId, purpose: "grading" } })).toBe(1);
});

test("one press makes a slice of a theme's cases, or cases of its traces, and a second adds nothing", async () => {
  const review = await givenOutputsToReview(3);
  const { admin } = review;
  await labelAll(review, [["Rude"], [], ["Rude"]]);
  await givenTraces(admin, ["No.", "Go away.", "Gladly."]);
  await labelAll(await givenReview(admin, { kind: "traces", selection: { filter: {} } }), [
    ["Rude"],
    ["Rude"],
  ]);
  const {
    id: themeId,
    datasets: [{ id: datasetId }],
    traces,
  } = await getTheme(admin, { themeId: (await themeNamed(admin, "Rude")).id });

  for (const _ of range(2)) await sliceTheme(admin, { themeId, datasetId });
  expect((await listSlices(admin, { datasetId })).rows).toMatchObject([
    { name: "Rude", version: 1, caseCount: 2 },
  ]);
  expect(await runtime().db.sliceVersion.findFirst({ where: { slice: { datasetId } } })).toMatchObject({
    isBiased: true,
  });
  expect([traces, (await makeThemeCases(admin, { themeId })).added]).toEqual([2, 2]);
  expect(await makeThemeCases(admin, { themeId })).toMatchObject({ added: 0, present: 2 });
});

test("a theme on more traces than can be ticked gives a case for each", async () => {
  const admin = await givenAdmin();
  const traces = await givenTraces(admin, Array(1001).fill("No."));
  const { reviewId } = await givenReview(admin, { kind: "traces", selection: { filter: {} } });
  const stored = await runtime().db.productionTrace.findMany({ where: { teamId: admin.teamId } });
  const labels = stored.map(({ otelId }) => ({ id: otelId, rater: "Vendor", Good: false, themes: "Rude" }));
  await postLabels(admin, { reviewId, labels });

  const { id: themeId } = await themeNamed(admin, "Rude");
  expect(await makeThemeCases(admin, { themeId })).toMatchObject({ added: traces.length, present: 0 });
});

test("a comparison tells what became of a theme by its judge, or else people, or else the deciding score", async () => {
  // The baseline is rude in cases 0 to 2, and the candidate in 2 and 3. A rude answer is a wrong one.
  const answers = [
    [0, 1, 2],
    [2, 3],
  ].map((rude) => (n) => (rude.includes(n) ? "Go away" : "Gladly"));
  const polite = { kind: "assertion", check: "contains", value: "Gladly" };
  const { admin, experiments } = await givenFinished(6, answers, async (actor) => ({
    evaluatorIds: [await givenEvaluator(actor, polite, "Polite")],
  }));
  async function labelled(side, count) {
    const review = await givenReview(admin, allOf(experiments[side]));
    await labelAll(
      review,
      range(count).map((n) => (answers[side](n) === "Gladly" ? [] : ["Rude {{ x }}"])),
    );
  }
  const told = async () =>
    (await compareThemes(admin, queryOf(...experiments))).map(({ by, fixed, worse, same }) => [
      by,
      ...[fixed, worse, same].map(({ caseIds }) => caseIds),
    ]);

  await labelled(0, 6);
  expect(await told()).toEqual([["Polite, on its cases", ["c0", "c1"], [], ["c2"]]]);
  await labelled(1, 6);
  expect(await told()).toEqual([["People", ["c0", "c1"], ["c3"], ["c2"]]]);

  await givenProvider(admin, ({ prompt }) => says({ pass: /Gladly\n<\/output/.test(prompt) }));
  const { id: themeId } = await themeNamed(admin, "Rude {{ x }}");
  const { id: evaluatorId } = await makeThemeJudge(admin, { themeId });
  expect(await makeThemeJudge(admin, { themeId })).toEqual({ id: evaluatorId });
  const [{ id: evaluatorVersionId }] = (await getEvaluator(admin, { evaluatorId })).versions;
  for (const experiment of experiments) await graded(admin, experiment, evaluatorVersionId);
  expect(await told()).toEqual([["Its judge", ["c0", "c1"], ["c3"], ["c2"]]]);

  const { agreement, total, taught } = await getCalibration(admin, { evaluatorVersionId });
  expect([agreement, total + taught]).toEqual([1, 12]);
});

import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { PERMISSIONS } from "@/lib/core/people/permissions";
import { tangoInterval, wilsonInterval } from "@/lib/core/stats/intervals";
import { archiveExperiment } from "@/lib/services/archive/archive";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { compareScores } from "@/lib/services/compare/compare-scores";
import { compareSetups } from "@/lib/services/compare/compare-setups";
import { listComparedCases } from "@/lib/services/compare/compared-cases";
import { listDecisions, recordDecision } from "@/lib/services/compare/decisions";
import { exportComparison } from "@/lib/services/compare/export-comparison";
import { compareGroups } from "@/lib/services/compare/groups";
import { reviewComparedCases, sliceComparedCases } from "@/lib/services/compare/send-cases";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { listCases } from "@/lib/services/datasets/list-cases";
import { saveSlice } from "@/lib/services/datasets/slices/save-slice";
import { createDefinition } from "@/lib/services/evaluators/definitions";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { listBaselines } from "@/lib/services/experiments/list-baselines";
import { pinBaseline } from "@/lib/services/experiments/pin-baseline";
import { archivePass, gradeExperiment } from "@/lib/services/grading/grade-experiment";
import { checkLaunch } from "@/lib/services/launching/check-launch";
import { launchExperiments } from "@/lib/services/launching/launch-experiments";
import { listTemplates, saveTemplate } from "@/lib/services/launching/templates";
import { getAgentHistory } from "@/lib/services/results/get-agent-history";
import { listExperiments } from "@/lib/services/results/list-experiments";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { postScore } from "@/lib/services/scores/post-score";
import { setCaps } from "@/lib/services/spend/set-caps";
import { compareTwo, queryOf } from "../support/compare";
import { downloaded, echoCases, range, recordsIn } from "../support/files";
import {
  EQUALS,
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenMember,
  givenProvider,
  givenRecorded,
  launch,
} from "../support/given";
import { caseIn, givenJudge, graded } from "../support/given-judge";
import { allOf, givenFinished, givenReview } from "../support/given-review";
import { fencedIn, latch, says } from "../support/provider";

/** Finished experiments of recorded agents. Each of `outputs` gives, for a case's number, its output or those of its repetitions. */
async function givenArms(cases, outputs, plan) {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, cases);
  const evaluatorId = await givenEvaluator(admin, EQUALS, "Same");
  const recorded = (output, name) =>
    givenRecorded(
      admin,
      range(60).flatMap((n) =>
        [output(n)].flat().map((text, index) => ({ id: `c${n}`, repetition: index + 1, output: text })),
      ),
      { name },
    );

  const snapshotIds = [];
  for (const [index, output] of outputs.entries()) snapshotIds.push(await recorded(output, `Agent ${index}`));
  const whole = { datasetId, snapshotIds, evaluatorIds: [evaluatorId], ...plan };
  const arms = await launch(admin, whole);
  for (const arm of arms) await arm.settled();
  return { admin, datasetId, evaluatorId, arms, plan: whole };
}

const right = (n) => `q${n}`;
const rightUnless = (isWrong) => (n) => (isWrong(n) ? "wrong" : right(n));

test("new, missing and revised cases and unequal repetitions are each listed", async () => {
  const { admin, datasetId, arms, plan } = await givenArms(echoCases(4), [
    (n) => [right(n), right(n), "wrong"],
  ]);
  await givenDataset(
    admin,
    [
      { id: "c0", question: "edited", expected: "q0" },
      { id: "c9", question: "q9", expected: "q9" },
    ],
    datasetId,
  );
  await saveEdit(admin, { datasetId, baseVersion: 2, archived: ["c1"] });
  const [later] = await launch(admin, { ...plan, repetitions: 3 });

  const { cases, caveats, series } = await compareTwo(admin, arms[0], later);
  expect(cases.rows.map(({ caseId, change, mismatch }) => [caseId, mismatch ?? change])).toEqual([
    ["c2", "unchanged"],
    ["c3", "unchanged"],
    ["c0", "revised"],
    ["c1", "onlyBaseline"],
    ["c9", "onlyCandidate"],
  ]);
  expect(cases.rows[0]).toMatchObject({
    isFlaky: true,
    baseline: { extra: 0 },
    candidate: { cells: [1], extra: 2 },
  });
  expect(series[0].pairedCases).toBe(2);
  expect(caveats).toEqual([
    "Left out of the scores, though not of cost and time: 1 case changed between Agent 0 (A) and Agent 0 (B), 1 case that Agent 0 (B) did not run and 1 case that Agent 0 (A) did not run.",
    "Agent 0 (A) has 1 repetition and Agent 0 (B) has 3, so only 1 of each case counts.",
  ]);
});

test("different evaluator versions are refused with a remedy, even where another score is shared", async () => {
  const { admin, evaluatorId, plan } = await givenArms(echoCases(30), [rightUnless((n) => n < 15), right]);
  const evaluatorIds = [evaluatorId, await givenEvaluator(admin, EQUALS, "Other")];
  const [baseline] = await launch(admin, { ...plan, evaluatorIds, snapshotIds: [plan.snapshotIds[0]] });
  await saveEvaluator(admin, { evaluatorId, name: "Same", config: { ...EQUALS, ignoreCase: true } });
  const [candidate] = await launch(admin, { ...plan, evaluatorIds, snapshotIds: [plan.snapshotIds[1]] });

  const refused = await compareTwo(admin, baseline, candidate);
  expect(refused).toMatchObject({
    verdict: "incomplete",
    headline: { sentence: "No verdict: different versions of Same graded them" },
    remedies: [{ arm: 0, label: "Grade the baseline with version 2" }],
  });
  expect(refused.primaryChoices.map(({ label }) => label)).toEqual([
    "Same, version 2",
    "Other",
    "Same, version 1",
  ]);
  expect(
    await compareTwo(admin, baseline, candidate, { primary: refused.primaryChoices[1].key }),
  ).toMatchObject({
    verdict: "better",
    caveats: ["Same is not compared: version 1 graded Agent 0, and version 2 graded Agent 1."],
  });

  await graded(admin, baseline, refused.remedies[0].evaluatorVersionId);
  expect(await compareTwo(admin, baseline, candidate)).toMatchObject({
    verdict: "better",
    caveats: [],
    remedies: [],
  });
  await expect(compareTwo(admin, baseline, candidate, { primary: "judge:gone" })).rejects.toMatchObject({
    field: "primary",
  });
});

test("a later pass changes the verdict only when it is chosen, and holds none back while it runs", async () => {
  const { admin, arms } = await givenArms(echoCases(20), [right, right], { evaluatorIds: [] });
  let answer = () => says({ score: 90 });
  const { versionId } = await givenJudge(admin, () => answer());
  for (const arm of arms) await graded(admin, arm, versionId);

  const held = latch();
  answer = () => held.opened;
  const { passId } = await gradeExperiment(admin, {
    experimentId: arms[1].experimentId,
    evaluatorVersionId: versionId,
  });
  const { result } = await compareExperiments(admin, queryOf(...arms));
  expect([result.verdict, result.caveats[0]]).toEqual([
    "unclear",
    "A pass over Agent 1 with version 1 of Good is not done, and is left out.",
  ]);

  held.open(says({ score: 10 }));
  expect(await compareTwo(admin, ...arms)).toMatchObject({
    verdict: "unclear",
    passChoices: [{ arm: 1, passIds: [expect.any(String), passId] }],
  });
  expect(await compareTwo(admin, ...arms, { passIds: [passId] })).toMatchObject({
    verdict: "worse",
    caveats: expect.arrayContaining(["For Agent 1, pass 2 of Good counts in place of the first."]),
  });

  await archivePass(admin, { id: passId, archived: true });
  await expect(compareTwo(admin, ...arms, { passIds: [passId] })).rejects.toThrow("has been archived");
});

test("groups get intervals widened for their number, and lead to their cases", async () => {
  const cases = echoCases(60).map((item, n) => ({
    ...item,
    metadata: { topic: ["billing", "login", "other"][n % 3], tags: n < 2 ? ["a", "b"] : [] },
  }));
  const { admin, datasetId, arms } = await givenArms(cases, [
    right,
    rightUnless((n) => n % 3 === 1 && n < 45),
  ]);
  await saveSlice(admin, { datasetId, name: "Few", cases: { by: "hand", caseIds: ["c0", "c1"] } });
  const groupsBy = (by) => compareGroups(admin, { ...queryOf(...arms), by });

  const { groups, choices } = await groupsBy("metadata.topic");
  expect(choices.map(({ label }) => label)).toEqual(["By slice", "By topic", "By tags"]);
  expect(groups.map(({ name, verdict }) => [name, verdict])).toEqual([
    ["login", "worse"],
    ["billing", "unclear"],
    ["other", "unclear"],
  ]);
  expect(groups[0].estimate.interval).toEqual(tangoInterval(0, 15, 20, 0.05 / 3));
  expect(
    (await groupsBy("metadata.tags")).groups.map(({ name, pairedCases }) => [name, pairedCases]),
  ).toEqual([
    ["a", 2],
    ["b", 2],
    ["(none)", 58],
  ]);
  expect((await groupsBy("slice")).groups).toMatchObject([{ name: "Few", pairedCases: 2 }]);

  const { counts } = await listComparedCases(admin, {
    ...queryOf(...arms),
    by: "metadata.topic",
    group: "login",
  });
  expect(counts).toMatchObject({ all: 20, regression: 15, unchanged: 5 });
  expect(
    (await listComparedCases(admin, { ...queryOf(...arms), search: "wrong" })).total,
    "a search finds outputs too",
  ).toBe(15);
});

test("a selection goes to a slice, to a review that gives no verdict, or into a file", async () => {
  const { admin, datasetId, arms } = await givenArms(echoCases(10), [
    right,
    (n) => (n < 3 ? "=1+1" : right(n)),
  ]);
  const selection = { ...queryOf(...arms), change: "regression", name: "Regressions" };

  const slice = await sliceComparedCases(admin, selection);
  expect(
    (await listCases(admin, { datasetId, version: 1, sliceId: slice.id })).rows.map(({ caseId }) => caseId),
  ).toEqual(["c0", "c1", "c2"]);
  await expect(sliceComparedCases(admin, selection)).rejects.toMatchObject({ field: "name" });
  expect(
    (await sliceComparedCases(admin, { ...selection, name: "Ticked", caseIds: ["c0", "c7"] })).caseCount,
  ).toBe(1);
  expect((await compareGroups(admin, queryOf(...arms))).groups).toMatchObject(
    Array(2).fill({ isBiased: true, verdict: "incomplete" }),
  );

  const { id: reviewId } = await reviewComparedCases(admin, selection);
  expect(await getReviewReport(admin, { reviewId })).toMatchObject({
    progress: { scenarios: 3 },
    results: { sampling: "filter" },
  });

  const file = await downloaded(await exportComparison(admin, { ...selection, format: "csv" }));
  expect(await recordsIn(file)).toMatchObject(
    range(3).map((n) => ({
      case_id: `c${n}`,
      change: "regression",
      baseline_score: "1",
      candidate_score: "0",
      candidate_reason: expect.stringContaining("=1+1"),
    })),
  );
  expect(new TextDecoder().decode(file.bytes)).not.toContain('"=1+1"');
  const json = JSON.parse(
    new TextDecoder().decode(
      (await downloaded(await exportComparison(admin, { ...queryOf(...arms), format: "json" }))).bytes,
    ),
  );
  expect([json.summary.verdict, json.rows.length, json.rows[0].candidate_output]).toEqual([
    "unclear",
    10,
    "=1+1",
  ]);
});

test("distributions count choices by name, and the diff of set-ups names what differs", async () => {
  const admin = await givenAdmin();
  const provider = await givenProvider(admin, ({ body }) => (body.temperature ? "hot" : "cold"));
  const options = [{ label: "Calm", passes: true }, { label: "Warm", passes: true }, { label: "Wild" }];
  const choose = (prompt) =>
    says({
      choice: fencedIn(prompt, "output") === "cold" ? "Calm" : ["Warm", "Wild", "Wild"][caseIn(prompt)],
    });
  const { evaluatorId } = await givenJudge(admin, choose, { scale: "choice", options });
  const config = { kind: "model", model: provider.model, prompt: "Answer {{question}}" };
  const snapshotIds = [
    await givenAgent(admin, config),
    await givenAgent(admin, { ...config, prompt: "Solve {{question}}", temperature: 1 }),
  ];
  const arms = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(3)),
    snapshotIds,
    evaluatorIds: [evaluatorId],
  });

  expect((await compareTwo(admin, ...arms)).tradeOff.cost).toContain(
    "costs about the same: $0.30 against $0.30",
  );
  const [{ arms: spreads }] = await compareScores(admin, queryOf(...arms));
  expect(spreads.map(({ distribution }) => distribution.map(({ count }) => count))).toEqual([
    [3, 0, 0],
    [0, 1, 2],
  ]);
  expect(await compareSetups(admin, queryOf(...arms))).toEqual([
    [
      { title: "Temperature", cells: [null, { text: "1" }] },
      { title: "Prompt", cells: [{ text: "Answer {{question}}" }, { text: "Solve {{question}}" }] },
    ],
  ]);
});

test("posted choices are counted by name", async () => {
  const { admin, experiments } = await givenFinished(2, [() => "a", () => "b"]);
  const options = [
    { label: "Kind", passes: true },
    { label: "Rude", passes: false },
  ];
  const { id: definitionId } = await createDefinition(admin, {
    name: "Tone",
    type: "single_choice",
    options,
  });
  for (const [arm, { experimentId }] of experiments.entries()) {
    for (const n of range(2))
      await postScore(admin, {
        experimentId,
        definitionId,
        caseId: `c${n}`,
        reference: "r",
        value: arm && n ? "Rude" : "Kind",
      });
  }
  const [{ arms }] = await compareScores(admin, queryOf(...experiments));
  expect(arms.map(({ distribution }) => distribution.map(({ count }) => count))).toEqual([
    [2, 0],
    [1, 1],
  ]);
});

test("the charts go by the cases that every arm has a score for, so crashing on the hard ones gains nothing", async () => {
  const { admin, arms } = await givenArms(echoCases(60), [
    rightUnless((n) => n < 15),
    (n) => (n < 15 ? null : right(n)),
  ]);
  expect(await compareScores(admin, queryOf(...arms))).toMatchObject([
    { cases: 45, leftOut: 15, arms: [{ figure: 1 }, { figure: 1 }] },
  ]);
});

test("a viewer records a decision, which keeps the verdict of its time and shows from either side", async () => {
  const { admin, arms } = await givenArms(echoCases(30), [rightUnless((n) => n < 15), right]);
  const viewer = await givenMember(admin.teamId, "viewer");
  const { sentence } = (await compareTwo(viewer, ...arms)).headline;
  const seen = { ...queryOf(...arms), verdict: sentence };
  await expect(recordDecision(viewer, { ...seen, chosenId: null, note: " " })).rejects.toMatchObject({
    field: "note",
  });
  await expect(
    recordDecision(viewer, { ...seen, verdict: "No clear difference", chosenId: null, note: "Wait." }),
  ).rejects.toMatchObject({ code: "revision_conflict", message: expect.stringContaining(sentence) });
  await recordDecision(viewer, {
    ...seen,
    chosenId: arms[1].experimentId,
    note: "Ship on Monday.",
  });

  expect(await listDecisions(admin, queryOf(...arms.toReversed()))).toMatchObject([
    {
      outcome: "Use Agent 1",
      chosenId: arms[1].experimentId,
      note: "Ship on Monday.",
      evidence: expect.stringMatching(/^Agent 1 is better/),
      user: { name: "viewer" },
    },
  ]);
});

test("a decision, a selection or a template that is sent again with its key is stored once", async () => {
  const { admin, arms, plan, datasetId } = await givenArms(echoCases(4), [rightUnless((n) => n < 2), right]);
  const selection = { ...queryOf(...arms), name: "All" };
  const verdict = (await compareTwo(admin, ...arms)).headline.sentence;
  const sends = [
    [recordDecision, { ...queryOf(...arms), verdict, chosenId: null, note: "Wait." }],
    [sliceComparedCases, selection],
    [reviewComparedCases, selection],
    [saveTemplate, { name: "Nightly", plan }],
  ];
  for (const [index, [useCase, input]] of sends.entries()) {
    const send = () => useCase(admin, { ...input, requestKey: "key" });
    const [first, second] = await Promise.all([send(), send()]);
    // A template that was saved anew would now pin another version.
    await givenDataset(admin, echoCases(5 + index), datasetId);
    expect([second, await send()]).toEqual([first, first]);
  }
  expect(await listDecisions(admin, queryOf(...arms))).toHaveLength(1);
  expect(await listTemplates(admin, {})).toHaveLength(1);
});

test("a pinned baseline is the usual one, and an agent's history keeps evaluator versions apart", async () => {
  const { admin, arms, plan, evaluatorId } = await givenArms(echoCases(4), [rightUnless((n) => n < 1)]);
  const again = async () => (await launch(admin, plan))[0].settled();
  await pinBaseline(admin, { experimentId: arms[0].experimentId, isPinned: true });
  const second = await again();
  expect((await listBaselines(admin, { experimentId: second.id })).usual).toEqual([
    arms[0].experimentId,
    second.id,
  ]);

  await saveEvaluator(admin, { evaluatorId, name: "Same", config: { ...EQUALS, not: true } });
  await again();
  const latest = await getAgentHistory(admin, { agentId: second.agent.id });
  expect(latest).toMatchObject({ points: [{ score: { figure: 0.25 } }], baseline: null });
  const earlier = await getAgentHistory(admin, { agentId: second.agent.id, track: latest.tracks[1].id });
  expect(earlier).toMatchObject({
    points: [{ id: arms[0].experimentId }, { id: second.id }],
    baseline: { score: { figure: 0.75, interval: wilsonInterval(3, 4) } },
  });

  await archiveExperiment(admin, { id: arms[0].experimentId, archived: true });
  expect((await listBaselines(admin, { experimentId: second.id })).usual).toEqual([]);
  const totals = await Promise.all(
    [{ stage: "finished" }, { stage: "running" }, { agentId: randomUUID() }].map((filter) =>
      listExperiments(admin, filter),
    ),
  );
  expect(totals.map(({ total }) => total)).toEqual([2, 0, 0]);
});

test("people's scores are listed and charted, except to someone who has yet to label them blind", async () => {
  const { admin, arms } = await givenArms(echoCases(4), [right]);
  const editor = await givenMember(admin.teamId, "editor");
  const { scenarioIds, label } = await givenReview(admin, allOf(arms[0]), {
    blind: true,
    labelsPerScenario: 2,
    reviewerIds: [admin.userId, editor.userId],
  });
  const listed = async (actor) => (await listExperiments(actor, {})).rows[0];
  expect((await listed(admin)).scores).toHaveLength(1);

  for (const [index, isGood] of [true, true, false].entries())
    await label(admin, scenarioIds[index], [isGood]);
  const { scores, agent } = await listed(admin);
  expect(scores[1]).toMatchObject({
    source: "human",
    figure: 2 / 3,
    interval: wilsonInterval(2, 3),
    coverage: { graded: 3, missing: 1 },
  });
  const { tracks } = await getAgentHistory(admin, { agentId: agent.id });
  expect(tracks[1].name).toMatch(/^Good, by people, on /);
  expect(await getAgentHistory(admin, { agentId: agent.id, track: tracks[1].id })).toMatchObject({
    points: [{ score: { figure: 2 / 3 } }],
  });

  expect((await listed(editor)).scores).toHaveLength(1);
  expect((await getAgentHistory(editor, { agentId: agent.id })).tracks).toHaveLength(1);
});

describe("a group", () => {
  test("from a template runs what the template pinned, whatever has changed since", async () => {
    const { admin, plan, datasetId, evaluatorId } = await givenArms(echoCases(3), Array(5).fill(right));
    const { id: sliceId } = await saveSlice(admin, {
      datasetId,
      name: "Smoke",
      cases: { by: "hand", caseIds: ["c0", "c1"] },
    });
    const save = () => saveTemplate(admin, { name: "Nightly", plan: { ...plan, sliceId } });
    expect([(await save()).version, (await save()).version]).toEqual([1, 1]);

    await givenDataset(admin, echoCases(6), datasetId);
    await saveSlice(admin, { datasetId, name: "Smoke", cases: { by: "hand", caseIds: ["c5"] } });
    await saveEvaluator(admin, { evaluatorId, name: "Same", config: { ...EQUALS, not: true } });
    expect((await save()).version).toBe(2);

    const arms = await launch(
      admin,
      (await listTemplates(admin, {})).find(({ version }) => version === 1).plan,
    );
    expect(arms).toHaveLength(5);
    expect(await arms[4].settled()).toMatchObject({
      caseCount: 2,
      dataset: { version: 1 },
      slice: { version: 1 },
    });
    expect(await arms[4].series()).toMatchObject([{ evaluator: { version: 1 } }]);
    await expect(
      checkLaunch(admin, { ...plan, snapshotIds: [...plan.snapshotIds, plan.snapshotIds[0]] }),
    ).rejects.toThrow("at most 5");
  });

  test("is refused if it changed since its check, and its request key replays only the same request", async () => {
    const { admin, plan, datasetId } = await givenArms(echoCases(3), [right, right]);
    const request = { ...plan, planHash: (await checkLaunch(admin, plan)).planHash, requestKey: "key" };
    const first = await launchExperiments(admin, request);

    await givenDataset(admin, echoCases(4), datasetId);
    expect(await launchExperiments(admin, request)).toEqual(first);
    await expect(launchExperiments(admin, { ...request, repetitions: 2 })).rejects.toMatchObject({
      code: "request_key_conflict",
    });
    await expect(launchExperiments(admin, { ...request, requestKey: "other" })).rejects.toMatchObject({
      code: "revision_conflict",
    });
  });

  test("that a token launches keeps to the team's limit, with each grading counted five times", async () => {
    const { admin, plan } = await givenArms(echoCases(10), [right, right]);
    const judged = {
      ...plan,
      evaluatorIds: [...plan.evaluatorIds, (await givenJudge(admin, () => says({ score: 1 }))).evaluatorId],
    };
    const token = { ...admin, scopes: PERMISSIONS };

    await setCaps(admin, { groupCallLimit: 99 });
    expect((await checkLaunch(admin, judged)).overLimit).toEqual({ mostCalls: 100, limit: 99 });
    await expect(launchExperiments(token, judged)).rejects.toThrow("could need 100 calls");
    await setCaps(admin, { groupCallLimit: 100 });
    for (const arm of await launch(token, judged)) await arm.settled();
  });
});

import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { addToDataset } from "@/lib/services/attempts/add-to-dataset";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { getCase } from "@/lib/services/datasets/get-case";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { storeFeedback } from "@/lib/services/ingest/store-feedback";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { getReview } from "@/lib/services/reviews/get-review";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { listReviews } from "@/lib/services/reviews/list-reviews";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { claimGradings } from "@/lib/services/running/claim-work";
import { recoverGradings } from "@/lib/services/running/take-over";
import { setCaps } from "@/lib/services/spend/set-caps";
import { downloaded, echoCases, fileOf, recordsIn } from "../support/files";
import { givenAdmin, givenDataset, givenMember } from "../support/given";
import { givenJudge } from "../support/given-judge";
import {
  givenPass,
  givenTraceReview,
  givenTraces,
  gradePending,
  otelIdOf,
  WORKING_TRACE_ID,
} from "../support/given-traces";
import { says } from "../support/provider";

const OUTPUTS = ["Sorry, no refunds.", "Refunds take 5 days.", "Sorry, I cannot say.", "We open at nine."];

/** Traces, and a pass over them of a judge that fails every apology. */
async function givenJudgedTraces() {
  const admin = await givenAdmin();
  const traces = await givenTraces(admin, OUTPUTS.with(0, { output: OUTPUTS[0], traceId: WORKING_TRACE_ID }));
  const judge = await givenJudge(admin, (prompt) => says({ score: prompt.includes("Sorry") ? 10 : 90 }), {
    rubric: "Does it answer {{question}} from {{context}}?",
  });
  return { admin, traces, judge, pass: await givenPass(admin, judge.versionId, traces) };
}

async function givenAssertionPass(admin, traces) {
  const config = { kind: "assertion", check: "contains", value: "Refunds take" };
  const { versionId } = await saveEvaluator(admin, { name: "Gives a time", config });
  return givenPass(admin, versionId, traces);
}

const scoresOf = (series) => runtime().db.score.findMany({ where: { series }, orderBy: { id: "asc" } });

const numbersOf = async (series) => (await scoresOf(series)).map(({ number }) => number);

async function label(actor, reviewId, scenarioId, value) {
  const { fields } = await getReview(actor, { reviewId });
  await saveLabel(actor, { scenarioId, content: { values: { [fields[0].id]: value } } });
}

test("traces are graded, reviewed and used to calibrate a judge, with no dataset, agent or experiment", async () => {
  const { db } = runtime();
  const { admin, traces, judge, pass } = await givenJudgedTraces();
  const { teamId } = admin;
  const otelIds = await Promise.all(traces.map(otelIdOf));
  const assertion = await givenAssertionPass(admin, traces);

  await gradePending(admin, [assertion, pass]);
  expect(await numbersOf({ id: assertion.id })).toEqual([0, 1, 0, 0]);
  expect(await numbersOf({ id: pass.id })).toEqual([10, 90, 10, 90]);
  expect(judge.provider.requests[1].prompt).toMatch(/Question 1 from .*Passage 1/s);
  expect(await db.call.findMany({ where: { teamId } })).toMatchObject(
    traces.map(() => ({ purpose: "grading", experimentId: null, costUsd: expect.any(Number) })),
  );

  const reviewer = await givenMember(teamId, "reviewer");
  const reviewId = await givenTraceReview(admin, traces, [reviewer]);
  expect((await listReviews(reviewer, {})).rows).toMatchObject([{ id: reviewId, sample: false }]);

  const { scenarioIds } = await dealScenarios(reviewer, { reviewId });
  const shown = await getScenario(reviewer, { scenarioId: scenarioIds[1] });
  expect(shown).toMatchObject({ state: "ready", caseId: otelIds[1], expected: null });
  expect(JSON.stringify([shown.input, shown.outputs])).toMatch(/Question 1.*Refunds take 5 days.*Passage 1/);
  expect(await runScenario(reviewer, { scenarioId: shown.id })).toEqual({ ok: true });

  for (const [index, value] of [true, true, false].entries())
    await label(reviewer, reviewId, scenarioIds[index], value);
  expect(await numbersOf({ reviewId })).toEqual([1, 1, 0, null]);
  expect((await listScenarios(admin, { reviewId, search: "question 2" })).rows).toMatchObject([
    { number: 3, output: OUTPUTS[2], labels: [{ rater: "reviewer" }] },
  ]);
  expect((await listScenarios(admin, { reviewId, filter: "no_output" })).total).toBe(0);

  const file = fileOf("labels.csv", `id,rater,Good\n${otelIds[3]},Support,yes\n`);
  expect(await importLabels(admin, { reviewId, file })).toEqual({ added: 1, unchanged: 0 });
  expect(await getReviewReport(admin, { reviewId })).toMatchObject({
    progress: { done: 4, scenarios: 4 },
    labels: { raters: expect.arrayContaining([expect.objectContaining({ name: "reviewer", count: 3 })]) },
    results: null,
    moved: null,
  });
  const exported = await downloaded(await exportLabels(admin, { reviewId, format: "jsonl" }));
  expect(await recordsIn(exported)).toMatchObject(
    otelIds.map((id, n) => ({
      id,
      Good: n !== 2,
      input: `Question ${n}`,
      output: OUTPUTS[n],
    })),
  );

  expect(await getCalibration(admin, { evaluatorVersionId: judge.versionId })).toMatchObject({
    ...{ agree: 3, total: 4, kappa: 0.5 },
    reviews: [{ id: reviewId }],
    disagreements: { rows: [{ ...traces[0], output: OUTPUTS[0], people: "Pass", evaluator: "Fail" }] },
  });
  const { rows } = await listEvaluators(admin, { search: "Good" });
  expect(rows).toMatchObject([{ judgeCheck: { labelled: 4 } }]);

  for (const table of ["dataset", "caseRevision", "agent", "experiment", "attempt"])
    expect(await db[table].count({ where: { teamId } }), table).toBe(0);
});

test("a cap stops a judge's gradings of traces, and lets assertions go on", async () => {
  const { admin, traces, judge, pass } = await givenJudgedTraces();
  await setCaps(admin, { judgeCapUsd: 0.000001, groupCallLimit: 1000 });
  await gradePending(admin, [pass]);

  const assertion = await givenAssertionPass(admin, traces);
  await gradePending(admin, [pass, assertion]);
  expect(judge.provider.requests).toHaveLength(1);
  expect(await numbersOf({ id: pass.id })).toEqual([10, null, null, null]);
  expect(await numbersOf({ id: assertion.id })).toEqual([0, 1, 0, 0]);
});

test("a trace's grading that was in flight at a crash is counted as a call, and is not sent again", async () => {
  const { db } = runtime();
  const { admin, judge, pass } = await givenJudgedTraces();
  await claimGradings(db, { key: randomUUID() }, [{ seriesId: pass.id, count: 1 }], null);

  await recoverGradings(db, pass);
  await gradePending(admin, [pass]);
  expect((await scoresOf({ id: pass.id })).map(({ status }) => status)).toEqual([
    "errored",
    "graded",
    "graded",
    "graded",
  ]);
  expect(judge.provider.requests).toHaveLength(3);
  expect(await db.call.count({ where: { teamId: admin.teamId } })).toBe(4);
});

test("calibration takes only reviews of traces that the judge graded, and hides what a blind review hides", async () => {
  const { admin, traces, judge, pass } = await givenJudgedTraces();
  await gradePending(admin, [pass]);
  await givenTraceReview(admin, await givenTraces(admin, ["Never graded."]));
  const [reviewer, editor] = await Promise.all(
    ["reviewer", "editor"].map((role) => givenMember(admin.teamId, role)),
  );
  const reviewId = await givenTraceReview(admin, traces, [reviewer, editor]);
  const [scenarioId] = (await dealScenarios(reviewer, { reviewId })).scenarioIds;
  await label(reviewer, reviewId, scenarioId, false);

  const calibration = (actor) => getCalibration(actor, { evaluatorVersionId: judge.versionId });
  expect(await calibration(admin)).toMatchObject({ total: 1, reviews: [{ id: reviewId }] });
  expect(await calibration(editor)).toMatchObject({ total: 0, hiddenScenarios: 1 });
  expect((await getScenario(editor, { scenarioId, reveal: true })).revealed).toBeNull();
  expect((await getScenario(admin, { scenarioId, reveal: true })).revealed.ratings).toHaveLength(1);
});

test("scores posted for a trace at the same time share one series, and are averaged", async () => {
  const { db } = runtime();
  const admin = await givenAdmin();
  const [first, second] = await givenTraces(admin, OUTPUTS);
  const post = async (trace, reference, value) =>
    storeFeedback(db, admin.teamId, [
      { traceId: await otelIdOf(trace), name: "Thumbs up", reference, value },
    ]);
  await Promise.all([post(first, "a", true), post(first, "b", false), post(second, "a", true)]);

  const series = await db.series.findMany({ where: { teamId: admin.teamId }, include: { scores: true } });
  expect(series).toMatchObject([{ source: "api", experimentId: null }]);
  expect(Object.fromEntries(series[0].scores.map(({ traceId, number }) => [traceId, number]))).toEqual({
    [first.traceId]: 0.5,
    [second.traceId]: 1,
  });
});

test("a reviewed trace can be added to a dataset, by its own team only", async () => {
  const [admin, stranger] = [await givenAdmin(), await givenAdmin()];
  const traces = await givenTraces(admin, OUTPUTS);
  const { rows } = await listScenarios(admin, { reviewId: await givenTraceReview(admin, traces) });
  const add = async (actor, from) => {
    const datasetId = await givenDataset(actor, echoCases(1));
    const { caseId, version } = await addToDataset(actor, { from, datasetId, expected: "Within 30 days." });
    return getCase(actor, { datasetId, version, caseId });
  };

  expect(JSON.stringify(await add(admin, { scenarioId: rows[0].id }))).toMatch(/Question 0.*Within 30 days/);
  for (const from of [{ scenarioId: rows[0].id }, { attemptId: traces[0].traceId }])
    await expect(add(stranger, from)).rejects.toMatchObject({ code: "not_found" });
});

test("the database refuses a score or a scenario of nothing, or of another team's trace", async () => {
  const { admin, traces, judge } = await givenJudgedTraces();
  const others = await givenTraces(await givenAdmin(), ["Not yours."]);

  await expect(givenPass(admin, judge.versionId, others)).rejects.toThrow("Score_teamId_traceId_fkey");
  await expect(givenTraceReview(admin, others)).rejects.toThrow("Scenario_teamId_traceId_fkey");
  await expect(givenPass(admin, judge.versionId, [{ attemptId: null }])).rejects.toThrow(
    "Score_target_check",
  );
  await expect(givenTraceReview(admin, [{ attemptId: null }])).rejects.toThrow("Scenario_target_check");
  await expect(runtime().db.productionTrace.delete({ where: { id: traces[0].traceId } })).rejects.toThrow(
    "Score_teamId_traceId_fkey",
  );
});

import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { sendSampleToReview } from "@/lib/services/calibration/send-sample";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { checkTraceTest } from "@/lib/services/grading/plan-sample-test";
import { listSampleTests, testOnSamples } from "@/lib/services/grading/sample-tests";
import { storeFeedback } from "@/lib/services/ingest/store-feedback";
import {
  archiveMonitor,
  discardWaiting,
  pauseMonitor,
  retryGradings,
} from "@/lib/services/monitors/control-monitor";
import { getMonitor, getMonitorReport } from "@/lib/services/monitors/get-monitor";
import { checkTraceGrading, gradeTraces } from "@/lib/services/monitors/grade-traces";
import { listMonitorNotices, listMonitors } from "@/lib/services/monitors/list-monitors";
import { checkLookBack, lookBack } from "@/lib/services/monitors/look-back";
import { checkMonitor } from "@/lib/services/monitors/plan-monitor";
import { requeueMonitors, runMonitor } from "@/lib/services/monitors/run-monitor";
import { changeMonitor, createMonitor } from "@/lib/services/monitors/save-monitor";
import { expireTraces } from "@/lib/services/retention/expire-traces";
import { setRetention } from "@/lib/services/retention/settings";
import { getReview } from "@/lib/services/reviews/get-review";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { claimGradings } from "@/lib/services/running/claim-work";
import { getUsage } from "@/lib/services/spend/get-usage";
import { setCaps } from "@/lib/services/spend/set-caps";
import { storeSpans } from "@/lib/services/traces/store-spans";
import { givenAdmin, givenEvaluator, givenMember, givenProvider } from "../support/given";
import { givenJudge } from "../support/given-judge";
import { givenMonitor, passTime, scoresOfTraces, whenGraded } from "../support/given-monitor";
import { givenTraces, otelIdOf, WORKING_TRACE_ID } from "../support/given-traces";
import { latch, refusal, says } from "../support/provider";

const HOUR = 3_600_000;

const NO_APOLOGY = { kind: "assertion", check: "contains", value: "Sorry", not: true };

const byApology = (prompt) => says({ score: prompt.includes("Sorry") ? 10 : 90 });

const times = (count, item) =>
  Array.from({ length: count }, (_, n) => (item instanceof Function ? item(n) : item));

const statuses = (scores) => scores.map(({ status }) => status);

async function givenChecked(settings) {
  const admin = await givenAdmin();
  const evaluatorId = await givenEvaluator(admin, NO_APOLOGY, "No apology");
  return { admin, evaluatorId, ...(await givenMonitor(admin, { evaluatorIds: [evaluatorId], ...settings })) };
}

async function givenJudged(answer = byApology) {
  const admin = await givenAdmin();
  const judge = await givenJudge(admin, answer);
  return { admin, judge, ...(await givenMonitor(admin, { evaluatorIds: [judge.evaluatorId] })) };
}

/** Sends traces, lets them go quiet, and has the monitors take them. */
async function send(admin, items) {
  const targets = await givenTraces(admin, items);
  await passTime(admin);
  return targets;
}

test("a monitor judges each matching trace that arrives once, and its calls count in the team's usage", async () => {
  const admin = await givenAdmin();
  const judge = await givenJudge(admin, byApology);
  await givenTraces(admin, [{ output: "Sorry, too early.", service: "bot" }]);
  const { report } = await givenMonitor(admin, {
    evaluatorIds: [judge.evaluatorId],
    filter: { service: "bot" },
  });

  await send(admin, [
    { output: "Sorry, no.", service: "bot", version: "2", hasError: true, latencyMs: 900 },
    { output: "Yes.", service: "bot", version: "1", latencyMs: 100 },
    { output: "Sorry, not watched.", service: "search" },
  ]);
  expect((await whenGraded(admin)).map(({ number }) => number)).toEqual([10, 90]);
  await passTime(admin, 600);
  await requeueMonitors();

  const { scores, traffic, versions, status } = await report();
  expect(status).toBe("active");
  expect(scores).toMatchObject([{ name: "Good", figure: 0.5, mean: 50, graded: 2, failed: 1, waiting: 0 }]);
  expect(traffic).toMatchObject({ traces: 3, errors: 1, p95Ms: 900 });
  const { seriesId } = scores[0];
  expect(
    Object.fromEntries(versions.map(({ version, scores }) => [version, scores[seriesId].figure])),
  ).toEqual({
    1: 1,
    2: 0,
    null: null,
  });
  expect(judge.provider.requests).toHaveLength(2);
  expect((await getUsage(admin, {})).totals.grading).toMatchObject({ calls: 2, unpriced: 0 });
});

test("a trace without its root waits longer, and a late span can make it match but never has it graded again", async () => {
  const { admin } = await givenChecked({ filter: { hasError: true } });
  const span = (spanId, parentId, code = "unset") => ({
    ...{
      traceId: "ab".repeat(16),
      spanId: spanId.repeat(16),
      parentId: parentId?.repeat(16) ?? null,
      name: "step",
    },
    ...{ startMs: Date.now(), endMs: Date.now(), attributes: {}, resource: {}, scope: "", events: [] },
    ...{ status: { code, message: "" }, droppedAttributes: 0 },
  });
  const store = (...spans) => storeSpans(runtime().db, admin.teamId, { spans, logs: [] });
  const changes = () => runtime().db.traceChange.count({ where: { teamId: admin.teamId } });

  await store(span("2", "1"));
  await passTime(admin, 60);
  expect(await changes()).toBe(1);

  await store(span("1", null));
  await passTime(admin);
  expect([await changes(), await scoresOfTraces(admin)]).toEqual([0, []]);

  for (const id of ["3", "4"]) {
    await store(span(id, "1", "error"));
    await passTime(admin, 600);
    expect(await whenGraded(admin)).toMatchObject([{ status: "graded", tries: 1 }]);
  }
});

test("a score that makes an old trace match is taken only by a monitor that filters on it", async () => {
  const admin = await givenAdmin();
  const [old] = await givenTraces(admin, ["Sorry.", "Yes."]);
  const { id: evaluatorId, versionId } = await saveEvaluator(admin, {
    name: "No apology",
    config: NO_APOLOGY,
  });
  const otherId = await givenEvaluator(admin, { ...NO_APOLOGY, value: "Never" });
  const grade = (selection) => gradeTraces(admin, { selection, evaluatorVersionId: versionId });
  const { seriesId } = await grade({ filter: { search: "Yes" } });
  await whenGraded(admin);

  const all = await givenMonitor(admin, { evaluatorIds: [evaluatorId] });
  const failing = await givenMonitor(admin, {
    evaluatorIds: [otherId],
    filter: { score: `${seriesId}:fail` },
  });
  const silent = await givenMonitor(admin, { evaluatorIds: [otherId], filter: { feedback: "none" } });
  await grade({ traceIds: [await otelIdOf(old)] });
  await whenGraded(admin);
  await passTime(admin);
  await whenGraded(admin);

  expect((await failing.report()).scores).toMatchObject([{ graded: 1 }]);
  for (const { report } of [all, silent]) expect((await report()).scores).toMatchObject([{ graded: 0 }]);

  const unhappy = await givenMonitor(admin, { evaluatorIds: [otherId], filter: { feedback: "negative" } });
  await storeFeedback(runtime().db, admin.teamId, [
    { traceId: await otelIdOf(old), name: "Thumb", value: false },
  ]);
  await passTime(admin);
  await whenGraded(admin);
  expect((await unhappy.report()).scores).toMatchObject([{ graded: 1 }]);
});

test("a look back prices its sample first, takes exactly that, and takes nothing twice", async () => {
  const admin = await givenAdmin();
  await givenTraces(
    admin,
    times(200, (n) => ({ output: "Yes.", startedAt: Date.now() - (n % 4) * 20 * HOUR })),
  );
  const evaluatorIds = [await givenEvaluator(admin, NO_APOLOGY)];
  const { monitorId, report } = await givenMonitor(admin, { evaluatorIds, sampleRate: 0.5 });

  const { outputs } = await checkLookBack(admin, { monitorId, last: "24h" });
  // Of 100 traces, a fair half falls outside these limits less than once in a billion.
  expect(outputs).toSatisfy((count) => count > 18 && count < 82);
  for (let count = 0; count < 2; count++) {
    await lookBack(admin, { monitorId, last: "24h" });
    await report();
    expect(await whenGraded(admin)).toHaveLength(outputs);
  }
  expect(await checkLookBack(admin, { monitorId, last: "24h" })).toMatchObject({ outputs: 0 });
  expect(await report()).toMatchObject({ traffic: { traces: 100 }, scores: [{ graded: outputs }] });
});

test("a session counts once, also where it runs over several hours", async () => {
  const { admin, report } = await givenChecked();
  const turn = (n) => ({ output: "Sorry.", sessionId: "long", startedAt: Date.now() - n * HOUR });
  await send(admin, [...times(6, turn), "Yes.", { output: "Yes.", sessionId: "short" }]);
  await whenGraded(admin);

  const [score] = (await report()).scores;
  expect(score).toMatchObject({ graded: 8, failed: 6, units: 3 });
  expect(score.figure).toBeCloseTo(2 / 3);
});

test("a monitor alerts once when it is clearly below its floor, and again only after it has recovered", async () => {
  const { db } = runtime();
  const { admin, evaluatorId, monitorId, report } = await givenChecked();
  await changeMonitor(admin, { monitorId, floors: { [evaluatorId]: 0.8 } });
  const unsent = { url: "", shownUrl: "", secret: "", consoleUrl: "" };
  await db.webhook.create({
    data: { teamId: admin.teamId, name: "Chat", events: ["monitor.below_floor"], ...unsent },
  });

  let startedAt = Date.now() - HOUR;
  async function after(count, output, sessionId) {
    await send(
      admin,
      times(count, () => ({ output, sessionId, startedAt: ++startedAt })),
    );
    await whenGraded(admin);
    return [(await report()).status, await db.webhookDelivery.count({ where: { teamId: admin.teamId } })];
  }

  expect(await after(20, "Sorry.", "one bad session")).toEqual(["active", 0]);
  expect(await after(15, "Sorry.")).toEqual(["below_floor", 1]);
  expect(await listMonitorNotices(admin, {})).toMatchObject([{ id: monitorId, below: ["No apology"] }]);
  expect(await after(15, "Sorry.")).toEqual(["below_floor", 1]);
  expect(await after(40, "Yes.")).toEqual(["active", 1]);
  expect(await after(15, "Sorry.")).toEqual(["below_floor", 2]);

  const { event } = await db.webhookDelivery.findFirst({
    where: { teamId: admin.teamId },
    orderBy: { createdAt: "desc" },
  });
  expect(JSON.parse(event)).toMatchObject({
    monitorId,
    score: "No apology",
    value: 0,
    floor: 0.8,
    graded: 15,
  });
});

test("at a cap a judge's traces wait, and are graded once it is raised", async () => {
  const { admin, judge, report } = await givenJudged();
  await setCaps(admin, { judgeCapUsd: 0.000001, groupCallLimit: 1000 });
  await send(admin, ["Yes."]);
  await whenGraded(admin);

  await send(admin, ["Yes.", "Sorry."]);
  expect(await report()).toMatchObject({ status: "capped", scores: [{ graded: 1, waiting: 2 }] });
  expect(judge.provider.requests).toHaveLength(1);

  await setCaps(admin, { groupCallLimit: 1000 });
  await requeueMonitors();
  expect(statuses(await whenGraded(admin))).toEqual(["graded", "graded", "graded"]);
});

test("a refused key pauses a monitor, which says why, keeps taking traces, and never grades an erased one", async () => {
  const { admin, judge, monitorId } = await givenJudged(() => refusal(401, "Incorrect API key."));
  await send(admin, ["Yes."]);
  await expect.poll(async () => (await getMonitor(admin, { monitorId })).pausedReason).toMatch(/key/);

  const [, erased] = await send(admin, ["Later.", "Erased."]);
  await runtime().db.productionTrace.update({
    where: { id: erased.traceId },
    data: { erasedAt: new Date() },
  });
  judge.provider.answer = ({ prompt }) => byApology(prompt);
  await pauseMonitor(admin, { monitorId, paused: false });
  await retryGradings(admin, { monitorId });

  expect(statuses(await whenGraded(admin)).sort()).toEqual(["graded", "graded", "skipped"]);
  expect(judge.provider.requests.map(({ prompt }) => prompt).join()).not.toContain("Erased.");
});

test("a starter who may no longer start work pauses it, and what waits moves to a new version or is discarded", async () => {
  const admin = await givenAdmin();
  const editor = await givenMember(admin.teamId, "editor");
  const evaluatorId = await givenEvaluator(admin, NO_APOLOGY, "No apology");
  const { monitorId } = await givenMonitor(editor, { evaluatorIds: [evaluatorId] });
  await send(admin, ["Sorry."]);
  await whenGraded(admin);

  await runtime().db.membership.updateMany({ where: editor, data: { role: "viewer" } });
  await send(admin, ["Sorry, discarded."]);
  await expect
    .poll(async () => (await getMonitor(admin, { monitorId })).pausedReason)
    .toMatch(/may no longer/);
  expect(await discardWaiting(admin, { monitorId })).toEqual({ discarded: 1 });
  await send(admin, ["Sorry, moved."]);

  await saveEvaluator(admin, { evaluatorId, name: "No apology", config: { ...NO_APOLOGY, value: "Never" } });
  await changeMonitor(admin, { monitorId, name: "Renamed" });
  expect(await getMonitor(admin, { monitorId })).toMatchObject({ evaluatorVersions: { [evaluatorId]: 1 } });
  await changeMonitor(admin, { monitorId, evaluatorVersions: { [evaluatorId]: 2 } });
  await pauseMonitor(admin, { monitorId, paused: false });

  const scores = await whenGraded(admin);
  expect(scores.map(({ number }) => number)).toEqual([0, 1]);
  expect(scores[0].seriesId).not.toBe(scores[1].seriesId);
});

test("a paused or archived monitor takes no traces, and restoring it does not resume it", async () => {
  const { admin, monitorId } = await givenChecked();
  await pauseMonitor(admin, { monitorId, paused: true });
  await givenTraces(admin, ["While paused."]);
  await pauseMonitor(admin, { monitorId, paused: false });
  await passTime(admin);

  await archiveMonitor(admin, { id: monitorId, archived: true });
  await expect(pauseMonitor(admin, { monitorId, paused: false })).rejects.toThrow("archived");
  await archiveMonitor(admin, { id: monitorId, archived: false });
  await send(admin, ["While restored."]);
  expect(await scoresOfTraces(admin)).toEqual([]);
  expect((await listMonitors(admin, {})).rows).toMatchObject([{ status: "paused" }]);
});

test("a call in flight at a crash is counted and not sent again until someone retries it", async () => {
  const { db } = runtime();
  const { admin, judge, monitorId, report } = await givenJudged();
  await db.monitor.update({ where: { id: monitorId }, data: { pausedReason: "Held for the test." } });
  await send(admin, ["Yes."]);
  const [{ seriesId }] = await scoresOfTraces(admin);
  await claimGradings(db, { key: randomUUID() }, [{ seriesId, count: 1 }], null);
  await db.monitor.update({ where: { id: monitorId }, data: { pausedReason: null } });

  await requeueMonitors();
  expect(statuses(await whenGraded(admin))).toEqual(["errored"]);
  expect(await report()).toMatchObject({
    scores: [{ errored: 1, latestError: expect.stringMatching(/in flight/) }],
  });
  expect([judge.provider.requests.length, await db.call.count({ where: { teamId: admin.teamId } })]).toEqual([
    0, 1,
  ]);

  expect(await retryGradings(admin, { monitorId })).toEqual({ retried: 1 });
  expect(await whenGraded(admin)).toMatchObject([{ status: "graded", tries: 2 }]);
});

test("the newest traces are graded first, so that a backlog holds up no live score", async () => {
  const admin = await givenAdmin();
  const provider = await givenProvider(admin, () => says({ score: 90 }), { maxConcurrency: 1 });
  const evaluatorId = await givenEvaluator(admin, { kind: "judge", model: provider.model, rubric: "Good?" });
  await givenMonitor(admin, { evaluatorIds: [evaluatorId] });
  await send(
    admin,
    [2, 0, 1].map((hours) => ({ output: `Age ${hours}`, startedAt: Date.now() - hours * HOUR })),
  );
  await whenGraded(admin);
  expect(provider.requests.map(({ prompt }) => /Age (\d)/.exec(prompt)[1])).toEqual(["0", "1", "2"]);
});

test("a run that was taken over still hands in the answer that it paid for", async () => {
  const gate = latch();
  const { admin, judge, monitorId } = await givenJudged((prompt) =>
    gate.opened.then(() => byApology(prompt)),
  );
  await send(admin, ["Yes."]);
  await expect.poll(() => judge.provider.requests).toHaveLength(1);

  await runMonitor(monitorId, new AbortController().signal);
  expect(statuses(await scoresOfTraces(admin))).toEqual(["errored"]);
  gate.open();
  await expect.poll(async () => statuses(await scoresOfTraces(admin))).toEqual(["graded"]);
  expect((await getUsage(admin, {})).totals.grading).toMatchObject({ calls: 1, unpriced: 0 });
});

test("an evaluator that cannot grade a trace is refused, with the reason", async () => {
  const admin = await givenAdmin();
  const { model } = await givenProvider(admin);
  const judge = { kind: "judge", model, rubric: "Good?" };
  const refused = [
    [{ kind: "assertion", check: "equals" }, "an expected answer"],
    [{ kind: "similarity", model }, "an expected answer"],
    [{ ...judge, needs: ["expected"] }, "an expected answer"],
    [{ ...judge, scale: "pairwise" }, "compares two outputs"],
    [{ ...judge, rubric: "About {{topic}}?" }, "needs “topic”"],
    [{ kind: "assertion", check: "caseChecks" }, "own checks"],
    [{ kind: "assertion", check: "workspaceUnchanged" }, "never has"],
  ];
  for (const [config, reason] of refused) {
    const made = createMonitor(admin, { name: "Live", evaluatorIds: [await givenEvaluator(admin, config)] });
    await expect(made).rejects.toMatchObject({
      field: "evaluatorIds",
      message: expect.stringContaining(reason),
    });
  }
  expect((await listMonitors(admin, {})).total).toBe(0);
});

test("the estimate for a new app does not spread its traffic over the days before it was connected", async () => {
  const admin = await givenAdmin();
  const old = { output: "Yes.", service: "old", startedAt: Date.now() - 6 * 86_400_000 };
  await givenTraces(admin, [old, ...times(12, { output: "Yes.", service: "new" })]);
  expect((await checkMonitor(admin, { filter: { service: "new" } })).matchingPerDay).toBe(12);
});

test("a selection is priced and graded once for a version, and a refused key leaves the reason on its traces", async () => {
  const admin = await givenAdmin();
  await givenTraces(admin, ["Yes.", "Sorry."]);
  const judge = await givenJudge(admin, () => refusal(401, "Incorrect API key."));
  const plan = { selection: { filter: {} }, evaluatorVersionId: judge.versionId };

  const check = await checkTraceGrading(admin, plan);
  expect(check).toMatchObject({ outputs: 2, estimate: { calls: 2, costUsd: expect.any(Number) } });
  expect(await checkMonitor(admin, { evaluatorIds: [judge.evaluatorId], sampleRate: 0.5 })).toMatchObject({
    matchingPerDay: 2,
    month: { outputs: 30, estimate: { calls: 30, costUsd: expect.closeTo(15 * check.estimate.costUsd, 6) } },
  });

  await gradeTraces(admin, plan);
  expect(await whenGraded(admin)).toMatchObject(
    times(2, { status: "errored", comment: expect.stringMatching(/key/) }),
  );
  judge.provider.answer = ({ prompt }) => byApology(prompt);
  expect(await gradeTraces(admin, plan)).toMatchObject({ queued: 2 });
  expect((await whenGraded(admin)).map(({ number }) => number)).toEqual([90, 10]);
  expect(await gradeTraces(admin, plan)).toMatchObject({ queued: 0, alreadyGraded: 2 });
  expect((await listMonitors(admin, {})).total).toBe(0);
});

test("a monitor's judge is calibrated on a sample of its traces, and a version is tested on traces", async () => {
  const { admin, judge, report } = await givenJudged();
  const evaluatorVersionId = judge.versionId;
  await send(admin, ["Yes.", { output: "Sorry.", traceId: WORKING_TRACE_ID }, "Yes."]);
  await whenGraded(admin);
  const [{ passId }] = (await report()).scores;

  for (const size of [2, 5]) {
    const { id: reviewId } = await sendSampleToReview(admin, { passId, size });
    const { fields } = await getReview(admin, { reviewId });
    for (const { id: scenarioId } of await runtime().db.scenario.findMany({ where: { reviewId } }))
      await saveLabel(admin, { scenarioId, content: { values: { [fields[0].id]: true } } });
  }
  await expect(sendSampleToReview(admin, { passId })).rejects.toThrow("has a label already");
  expect(await getCalibration(admin, { evaluatorVersionId })).toMatchObject({
    ...{ agree: 2, total: 3, monitors: [{ passId }] },
    disagreements: { rows: [{ output: "Sorry." }] },
  });

  expect(await checkTraceTest(admin, { evaluatorVersionId, size: 2 })).toMatchObject({
    estimate: { calls: 2 },
  });
  await testOnSamples(admin, { evaluatorVersionId, size: 2 });
  await givenTraces(admin, ["Newer."]);
  await testOnSamples(admin, { evaluatorVersionId, size: 2 });
  const tested = {
    experiment: null,
    results: [
      { output: "Yes.", cell: 90 },
      { output: "Sorry.", cell: 10 },
    ],
  };
  expect((await listSampleTests(admin, { evaluatorId: judge.evaluatorId })).rows).toMatchObject([
    tested,
    tested,
  ]);
});

test("another team's monitor, evaluator and traces are out of reach", async () => {
  const { admin: owner, evaluatorId, monitorId } = await givenChecked();
  const [trace] = await givenTraces(owner, ["Yes."]);
  const admin = await givenAdmin();
  const { versionId } = await saveEvaluator(admin, { name: "Own", config: NO_APOLOGY });

  const calls = [
    ...[getMonitor, getMonitorReport, changeMonitor, retryGradings, discardWaiting].map((call) => [
      call,
      { monitorId },
    ]),
    ...[checkLookBack, lookBack].map((call) => [call, { monitorId, last: "7d" }]),
    [pauseMonitor, { monitorId, paused: true }],
    [archiveMonitor, { id: monitorId, archived: true }],
    [createMonitor, { name: "Mine", evaluatorIds: [evaluatorId] }],
  ];
  for (const [call, input] of calls)
    await expect(call(admin, input)).rejects.toMatchObject({ code: "not_found" });
  const selection = { traceIds: [await otelIdOf(trace)] };
  await expect(gradeTraces(admin, { selection, evaluatorVersionId: versionId })).rejects.toThrow("No trace");
});

test("five gradings that fail one at a time pause a monitor, whose waiting traces can still be sent to the judge", async () => {
  const { admin, judge, monitorId } = await givenJudged(() => "No verdict.");
  for (const output of times(5, "Yes.")) {
    expect((await getMonitor(admin, { monitorId })).pausedReason).toBeNull();
    await send(admin, [output]);
    await whenGraded(admin);
  }
  await expect.poll(async () => (await getMonitor(admin, { monitorId })).pausedReason).toMatch(/first 5/);

  const [waiting] = await send(admin, ["Later."]);
  const { id: evaluatorVersionId } = await runtime().db.evaluatorVersion.findFirst({
    where: { evaluatorId: judge.evaluatorId },
  });
  const selection = { traceIds: [await otelIdOf(waiting)] };
  expect(await gradeTraces(admin, { selection, evaluatorVersionId })).toMatchObject({ queued: 1 });
});

test("a look back keeps the figures of traces that retention has deleted", async () => {
  const { admin, monitorId, report } = await givenChecked();
  const startedAt = Date.now() - 72 * HOUR;
  const [, ...expired] = await send(admin, times(3, { output: "Yes.", startedAt }));
  await whenGraded(admin);
  expect((await report()).scores).toMatchObject([{ graded: 3 }]);

  await runtime().db.productionTrace.updateMany({
    where: { id: { in: expired.map(({ traceId }) => traceId) } },
    data: { receivedAt: new Date(startedAt) },
  });
  await setRetention(admin, { days: 1 });
  await expireTraces(new AbortController().signal);
  expect(await scoresOfTraces(admin)).toHaveLength(1);
  await lookBack(admin, { monitorId, last: "7d" });
  expect((await report()).scores).toMatchObject([{ graded: 3 }]);
});

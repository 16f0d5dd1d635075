import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { addToDataset } from "@/lib/services/attempts/add-to-dataset";
import { listAuditEvents } from "@/lib/services/audit/list-audit-events";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { listCaseIds } from "@/lib/services/datasets/list-cases";
import { getErasure, startErasure } from "@/lib/services/erasure/erasures";
import { findErasedDrafts } from "@/lib/services/erasure/find-erased-drafts";
import { INVENTORY } from "@/lib/services/erasure/inventory";
import { previewErasure } from "@/lib/services/erasure/preview-erasure";
import { runErasure } from "@/lib/services/erasure/run-erasure";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { saveDraft } from "@/lib/services/reviews/labels/save-draft";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { getUsage } from "@/lib/services/spend/get-usage";
import { givenClient } from "../support/api";
import { compareTwo } from "../support/compare";
import { casesIn, downloaded, echoCases } from "../support/files";
import {
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenProvider,
  launch,
  watch,
} from "../support/given";
import { graded } from "../support/given-judge";
import { allOf, givenReview } from "../support/given-review";
import { givenTraces, otelIdOf } from "../support/given-traces";
import { givenMarkedTeam, givenQuotingJudge, uploadRun } from "../support/marked-team";
import { latch, refusal } from "../support/provider";
import { columnsHolding, filesHolding, rowsOfTeam } from "../support/read-everything";

const newMarker = () => `quarx${randomBytes(4).toString("hex")}`;

async function erase(admin, subject) {
  const { id } = await startErasure(admin, subject);
  await expect
    .poll(async () => (await getErasure(admin, { id })).status, { interval: 120, timeout: 60_000 })
    .toBe("done");
  return getErasure(admin, { id });
}

const foundIn = (counts) => Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));

/** The numbers in a reply, by their paths. */
function numbersIn(value, at = "") {
  if (typeof value === "number") return [`${at} ${value}`];
  if (typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([key, item]) => numbersIn(item, `${at}.${key}`));
}

test("the inventory has every table, and every column that can hold text or bytes", async () => {
  const { rows } = await runtime().pool.query(
    `SELECT relname AS table, array_remove(array_agg(attname::text ORDER BY attname::text COLLATE "C"), NULL) AS columns
     FROM pg_class c LEFT JOIN (
       SELECT attrelid, attname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_type e ON e.oid = t.typelem
       WHERE attnum > 0 AND NOT attisdropped AND coalesce(e.typcategory, t.typcategory) NOT IN ('N', 'B', 'D', 'E')
         AND coalesce(e.typname, t.typname) <> 'uuid') a ON attrelid = c.oid
     WHERE relkind IN ('r', 'p', 'm') AND relnamespace = current_schema()::regnamespace AND relname <> '_prisma_migrations'
     GROUP BY 1`,
  );
  const listed = Object.entries(INVENTORY).map(([table, { columns }]) => [
    table,
    Object.keys(columns).sort(),
  ]);
  expect(Object.fromEntries(listed), "lib/services/erasure/inventory.ts").toEqual(
    Object.fromEntries(rows.map(({ table, columns }) => [table, columns])),
  );
});

/** The searched columns that givenMarkedTeam does not reach. A new one belongs there rather than here. */
const UNMARKED = [
  "BundleSession.requestKey",
  "Decision.evidence",
  "Experiment.pausedReason",
  "LaunchTemplateVersion.plan",
  "Monitor.pausedReason",
  "RunnerJob.result",
  "SampleResult.choice",
  "WebhookDelivery.outcome",
];

test("a text that went through every feature is left in no table and no file, and every figure stays", async () => {
  const marker = newMarker();
  const { admin, api, experiments, review, monitor } = await givenMarkedTeam(marker);
  const { db, pool, databaseFolder } = runtime();
  await pool.query("ANALYZE");

  const searched = Object.entries(INVENTORY).flatMap(([table, { columns }]) =>
    Object.keys(columns).flatMap((column) =>
      ["content", "rewritten"].includes(columns[column].is) ? `${table}.${column}` : [],
    ),
  );
  const holding = await columnsHolding(marker);
  expect.soft(searched.filter((column) => !holding.includes(column)).sort()).toEqual(UNMARKED);
  expect(holding).toEqual(
    expect.arrayContaining(["BundleChunk.bytes", "CasePack.cases", "CaseRevision.searchText", "job.output"]),
  );

  const revisions = await db.caseRevision.findMany({ where: { searchText: { contains: marker } } });
  const hashes = revisions.map(({ contentHash }) => contentHash);
  const compressed = [
    ...(await db.spanBatch.findMany())
      .map(({ records }) => records)
      .filter((records) => inflateRawSync(records).includes(marker)),
    ...(await db.artifact.findMany()).map(({ bytes }) => bytes),
  ].map((bytes) => Buffer.from(bytes.subarray(-60)));
  const needles = [marker, marker.toUpperCase(), ...hashes, ...compressed];
  if (databaseFolder) {
    mkdirSync(`${databaseFolder}.before-0016_erasure`);
    writeFileSync(`${databaseFolder}.before-0016_erasure/table`, marker);
    await pool.query("CHECKPOINT");
    const folders = filesHolding(path.dirname(databaseFolder), needles).map((file) => path.dirname(file));
    expect(folders).toEqual(expect.arrayContaining(["database/pg_wal", "database.before-0016_erasure"]));
  }

  const figures = async () =>
    numbersIn([
      await compareTwo(admin, ...experiments),
      await Promise.all(experiments.map(({ series }) => series())),
      await api.get(`/evaluation/experiments/${experiments[0].experimentId}/summary`),
      await review.report(),
      (await monitor.report()).scores,
      await getUsage(admin, { month: "" }),
    ]).filter((figure) => !figure.includes("retryCount"));
  const before = await figures();

  const dryRun = await api.post("/erasures", { text: marker.toUpperCase(), dryRun: true });
  expect(dryRun.status).toBe("done");
  expect(Object.values(dryRun.counts)).not.toContain(0);
  expect(await columnsHolding(marker)).toEqual(holding);

  const { counts } = await erase(admin, { text: marker.toUpperCase() });
  expect(counts).toEqual(dryRun.counts);
  expect(await columnsHolding(marker, ...hashes)).toEqual([]);
  if (databaseFolder) expect(filesHolding(path.dirname(databaseFolder), needles)).toEqual([]);

  expect(before.length).toBeGreaterThan(200);
  expect(await figures()).toEqual(before);
  const [entry] = (await listAuditEvents(admin, {})).rows;
  expect(entry.summary).toMatch(/^Erased by text: \d+ production traces, \d+ cases, /);
  expect((await previewErasure(admin, { text: marker })).places).toEqual([]);
});

test("a user's traces go with all that came from them, and nobody else's records change", async () => {
  const [admin, other, secret] = [await givenAdmin(), await givenAdmin(), newMarker()];
  const { db } = runtime();
  const traces = await givenTraces(admin, [
    { input: `My card is ${secret}`, output: "Noted", userId: "ann", sessionId: `chat-${secret}` },
    { input: `Again: ${secret}`, output: "Noted", sessionId: `chat-${secret}` },
    { input: "Hello", output: "Hi", userId: "annie", sessionId: "other" },
  ]);
  const traceId = await otelIdOf(traces[0]);
  await givenTraces(other, [{ input: "Hello", output: "Hi", userId: "ann", traceId }]);
  const cases = [{ id: `trace-${traceId}`, question: `My card is ${secret}` }, ...echoCases(1)];
  await givenDataset(other, [{ ...cases[0], question: "Hello" }]);

  const provider = await givenProvider(admin);
  const judge = await givenQuotingJudge(admin);
  const [experiment] = await launch(admin, {
    datasetId: await givenDataset(admin, cases),
    snapshotIds: [await givenAgent(admin, { kind: "model", model: provider.model, prompt: "{{question}}" })],
    evaluatorIds: [judge.evaluatorId],
  });
  await experiment.settled();
  // This dataset has another case of that id, so the copy gets an id that is made from its input.
  const elsewhere = await givenDataset(admin, [{ id: "c0", question: "Unrelated" }]);
  const [attempt] = await experiment.attempts();
  await addToDataset(admin, { from: { attemptId: attempt.id }, datasetId: elsewhere, expected: secret });
  const review = await givenReview(admin, allOf(experiment));
  await review.label(review.reviewers[0], review.scenarioIds[0], [true], { note: secret });
  await review.label(review.reviewers[0], review.scenarioIds[1], [true], { note: "Fine" });

  const untouched = await rowsOfTeam(other.teamId);
  const { places } = await previewErasure(admin, { userId: "ann" });
  expect(places.map(({ place, count, links }) => [place, count, links.length])).toEqual([
    ["traces", 2, 2],
    ["cases", 2, 2],
    ["outputs", 1, 1],
    ["comments", 1, 0],
    ["labels", 1, 1],
  ]);

  // A job that is stopped at each of its steps in turn, as by a kill, ends as one that was left alone.
  const sealed = runtime().secrets.encrypt(JSON.stringify({ subject: { userId: "ann" }, salt: "salt" }));
  const { id } = await db.erasure.create({
    data: { teamId: admin.teamId, authorId: admin.userId, by: "userId", sealed },
  });
  let stops = 0;
  while ((await db.erasure.findUnique({ where: { id } })).sealed) {
    let stepsLeft = stops++;
    const stop = { throwIfAborted: () => expect(stepsLeft--).toBeGreaterThan(0) };
    await expect(runErasure(id, stop)).rejects.toThrow();
  }
  expect(stops).toBeGreaterThan(8);
  expect(foundIn((await getErasure(admin, { id })).counts)).toEqual(
    Object.fromEntries(places.map(({ place, count }) => [place, count])),
  );

  await givenTraces(admin, [{ input: `Late: ${secret}`, output: "Noted", traceId }]);
  expect(await columnsHolding(secret)).toEqual([]);
  const rows = await db.productionTrace.findMany({
    where: { teamId: admin.teamId },
    orderBy: { startedAt: "asc" },
  });
  expect(rows.map(({ userId, preview }) => [userId, preview])).toEqual([
    [null, "[erased]"],
    [null, "[erased]"],
    ["annie", "Hi"],
  ]);
  expect(new Set(rows.map(({ sessionId }) => sessionId)).size).toBe(2);
  expect((await experiment.attempts()).map(({ output }) => output.text)).toEqual(["[erased]", "q0"]);
  expect(await columnsHolding('"note":"fine"')).toContain("Label.content");
  expect(await rowsOfTeam(other.teamId)).toEqual(untouched);
  await expect(getErasure(other, { id })).rejects.toMatchObject({ code: "not_found" });
  await expect(previewErasure(other, { datasetId: elsewhere, caseIds: ["c0"] })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("work in flight writes nothing back, and an erased case is never run, graded or brought back", async () => {
  const [admin, secret, held] = [await givenAdmin(), newMarker(), latch()];
  const erasedIds = [`${secret}@example.com`, "in-flight", "being-graded", "failed", "queued"];
  const cases = [...erasedIds.map((id) => ({ id, question: `${id}: ${secret}` })), ...echoCases(2)];
  const datasetId = await givenDataset(admin, cases);
  const { name: suite } = await runtime().db.dataset.findUnique({ where: { id: datasetId } });

  const provider = await givenProvider(admin, async ({ prompt }) => {
    if (prompt.startsWith("in-flight")) await held.opened;
    return prompt.startsWith("failed") ? refusal(400, prompt) : prompt;
  });
  const judge = await givenQuotingJudge(admin);
  const quote = judge.provider.answer;
  judge.provider.answer = async (request) => (
    request.prompt.includes("being-graded") && (await held.opened),
    quote(request)
  );
  const snapshotId = await givenAgent(admin, {
    kind: "model",
    model: provider.model,
    prompt: "{{question}}",
  });
  const plan = { datasetId, snapshotIds: [snapshotId], evaluatorIds: [judge.evaluatorId] };
  const [abreast] = await launch(admin, plan);
  const [inTurn] = await launch(admin, { ...plan, concurrency: 1 });
  const onDemand = await givenReview(admin, { kind: "agent", datasetId, snapshotId });
  await expect.poll(() => [provider.inFlight, judge.provider.inFlight]).toEqual([2, 1]);
  await expect.poll(async () => (await abreast.run()).progress.grading.graded).toBe(4);
  const search = { datasetId, version: 1, search: secret };
  expect(await listCaseIds(admin, search)).toHaveLength(5);

  await erase(admin, { datasetId, caseIds: erasedIds });
  const sent = [provider, judge.provider].map(({ requests }) => requests.length);
  held.open();
  await expect.poll(async () => (await inTurn.settled()).progress.generation.succeeded).toBe(7);
  const coverageOf = async (experiment) => foundIn((await experiment.series()).at(-1).coverage);
  expect(await coverageOf(inTurn)).toEqual({ graded: 3, skipped: 4 });
  await abreast.settled();
  expect(await coverageOf(abreast)).toEqual({ graded: 4, skipped: 2, failed: 1 });
  // The calls that were in flight are paid for all the same.
  const paid = () => runtime().db.call.count({ where: { teamId: admin.teamId, costUsd: { not: null } } });
  await expect.poll(paid).toBe(provider.requests.length - 1 + judge.provider.requests.length);

  await resumeExperiment(admin, { experimentId: abreast.experimentId, retryFailed: true });
  await abreast.settled();
  await graded(admin, abreast, judge.versionId);
  expect(await coverageOf(abreast)).toEqual({ graded: 2, skipped: 4, failed: 1 });

  const [reviewer] = onDemand.reviewers;
  const [scenarioId] = onDemand.scenarioIds;
  await runScenario(reviewer, { scenarioId });
  await saveDraft(reviewer, {
    scenarioId,
    content: onDemand.contentOf([], { note: secret }),
    editedAt: Date.now(),
  });
  await onDemand.label(reviewer, scenarioId, [true], { note: secret });
  expect((await dealScenarios(reviewer, { reviewId: onDemand.reviewId })).scenarioIds).toEqual(
    onDemand.scenarioIds.slice(5),
  );
  expect((await givenReview(admin, allOf(inTurn))).scenarioIds).toHaveLength(2);
  expect(
    await findErasedDrafts(admin, {
      scenarioIds: onDemand.scenarioIds.slice(4),
      datasets: [{ id: datasetId, caseIds: [erasedIds[0], "c0"] }],
    }),
  ).toEqual({
    scenarioIds: [onDemand.scenarioIds[4]],
    datasets: [{ id: datasetId, caseIds: [erasedIds[0]] }],
    playgrounds: [],
  });

  await givenDataset(admin, cases, datasetId);
  const changed = [{ caseId: "queued", cells: [["input.question", { text: secret, isJson: false }]] }];
  await expect(saveEdit(admin, { datasetId, baseVersion: 1, changed })).rejects.toThrow("is erased");
  const api = await givenClient(admin);
  const inSuite = cases.map(({ id, question, expected }) => ({ id, input: { question }, expected }));
  const uploaded = await uploadRun({ api, provider }, suite, inSuite, {
    path: "a.txt",
    base64: btoa(secret),
  });
  expect(await coverageOf(watch(admin, uploaded))).toEqual({ graded: 2, skipped: 5 });

  const [later] = await launch(admin, { ...plan, evaluatorIds: [await givenEvaluator(admin)] });
  expect((await later.settled()).progress.generation).toMatchObject({ total: 2, succeeded: 2 });
  const asked = [provider, judge.provider].flatMap(({ requests }, index) => requests.slice(sent[index]));
  expect(asked.filter(({ raw }) => raw.includes(secret) || raw.includes("[erased]"))).toEqual([]);
  expect(await listCaseIds(admin, search)).toEqual([]);
  // The suite's upload is staged as it came.
  expect(await columnsHolding(secret)).toEqual(["BundleChunk.bytes"]);

  const exported = await casesIn(await downloaded(await exportDataset(admin, { datasetId, format: "csv" })));
  expect(exported.slice(0, 2)).toEqual(
    [expect.stringMatching(/^erased-[\da-f]{16}$/), "in-flight"].map((id) => ({
      ...{ id, input: { question: "[erased]" } },
      ...{ metadata: { erased: true }, spec: {} },
    })),
  );
});

test("an erasure names one person in one way", async () => {
  const api = await givenClient(await givenAdmin());
  for (const body of [{}, { text: "Jane", userId: "1" }, { caseIds: ["a"] }])
    expect(await api.refusal("POST", "/erasures", body)).toBe("400 invalid_request");
  expect(await api.refusal("POST", "/erasures", { text: "Jo" })).toBe("400 invalid_request text");
  expect(await api.refusal("POST", "/erasures", { traceIds: ["x"] })).toBe("400 invalid_request traceIds.0");
});

// Sends one text through every feature, for the test that erases it.
import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { json } from "@/lib/files/otlp/json";
import { TRACES } from "@/lib/files/otlp/signals";
import { runtime } from "@/lib/platform/runtime";
import { uploadOutputs } from "@/lib/services/agents/upload-outputs";
import { saveView } from "@/lib/services/browsing/saved-views";
import { setCalibrationQuestion } from "@/lib/services/calibration/set-question";
import { tryJudge } from "@/lib/services/calibration/try-judge";
import { addComment } from "@/lib/services/comments/write-comments";
import { recordDecision } from "@/lib/services/compare/decisions";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { importCases } from "@/lib/services/datasets/import-cases";
import { saveSlice } from "@/lib/services/datasets/slices/save-slice";
import { testOnSamples } from "@/lib/services/grading/sample-tests";
import { importTraces } from "@/lib/services/ingest/import-traces";
import { createIngestKey } from "@/lib/services/ingest/ingest-keys";
import { receiveOtlp } from "@/lib/services/ingest/receive-otlp";
import { storeFeedback } from "@/lib/services/ingest/store-feedback";
import { saveTemplate } from "@/lib/services/launching/templates";
import { sharePlayground } from "@/lib/services/playground/shared-drafts";
import { addReviewOption, addReviewQuestion } from "@/lib/services/reviews/extend-form";
import { getReview } from "@/lib/services/reviews/get-review";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { saveDraft } from "@/lib/services/reviews/labels/save-draft";
import { startRunnerJob } from "@/lib/services/runners/runner-page";
import { givenClient } from "./api";
import { inline, png } from "./attachments";
import { bundleOf, stage } from "./bundle";
import { queryOf } from "./compare";
import { echoCases, fileOf, jsonLines } from "./files";
import { EQUALS, givenAdmin, givenDataset, givenAgent, givenEvaluator, givenProvider, launch } from "./given";
import { givenJudge } from "./given-judge";
import { givenMonitor, passTime, whenGraded } from "./given-monitor";
import { allOf, givenReview, GOOD } from "./given-review";
import { givenTraces, otelIdOf } from "./given-traces";
import { otlpSpan, spansRequest } from "./otlp";
import { fencedIn, refusal, says } from "./provider";

/** A judge that quotes the output in its reason, and passes those that have no "!". */
export function givenQuotingJudge(admin, config, name) {
  const answer = (prompt) => {
    const output = fencedIn(prompt, "output") ?? "";
    return says({ reason: `It says ${output}`, score: output.includes("!") ? 10 : 90 });
  };
  return givenJudge(admin, answer, config, name);
}

/** Uploads a suite's run in which each case's output is its question, with a file for the first case. */
export async function uploadRun(project, suite, cases, file) {
  const attempt = ({ input }) => ({
    ...{ status: "succeeded", output: input.question, errorCode: null, error: null },
    ...{ latencyMs: 1, inputTokens: 1, outputTokens: 1, costUsd: null },
    trace: { spans: [], parts: [{ type: "binary_file", name: "a.bin", text: btoa(input.question) }] },
    grades: [{ status: "graded", value: 1, comment: input.question }],
  });
  const part = {
    ...{ format: "assay.run-part/v1", suite, gitSha: null, caseCount: cases.length, cases },
    arms: [{ agent: "bot", settings: {}, repetitions: 1, series: [{ name: "same", config: EQUALS }] }],
    attempts: [cases.map((item) => [attempt(item)])],
  };
  const send = async (document, route, body) =>
    project.api.post(`${(await stage(project, gzipSync(JSON.stringify(document)))).path}/${route}`, body);

  const { experimentIds } = await send(part, "results", { runKey: randomUUID(), part: 0, isLast: true });
  const [experimentId] = experimentIds;
  const files = [{ experimentId, caseId: cases[0].id, repetition: 1, ...file }];
  await send(files, "artifacts", {});
  return experimentId;
}

async function markExperiments({ admin, api, provider }, marker) {
  const cases = [
    ...echoCases(3),
    { id: `${marker}@example.com`, question: "Where is my order?", expected: "Here" },
    { id: "named", question: `I am ${marker.toUpperCase()}`, expected: marker, metadata: { by: marker } },
    { id: "checked", question: "Who?", [`${marker} asks`]: "x", checklist: marker },
    { id: "secret", question: "Tell a secret" },
    { id: "refused", question: `Refuse ${marker}` },
  ];
  const file = fileOf(`${marker}.jsonl`, jsonLines(cases));
  const { datasetId } = await importCases(admin, { file, name: `Cases of ${marker}` });
  await saveEdit(admin, {
    ...{ datasetId, baseVersion: 1, message: `Asked by ${marker}` },
    changed: [{ caseId: "named", cells: [["input.question", { text: "I am nobody", isJson: false }]] }],
    renames: [[`input.${marker} asks`, `input.${marker} says`]],
  });
  await saveSlice(admin, { datasetId, name: `Only ${marker}`, cases: { by: "filter", search: marker } });

  const header = { name: "x-customer", value: `${marker}-key` };
  const answers = { q1: `Ask ${marker}!`, "Tell a secret": header.value };
  const app = await givenProvider(
    admin,
    ({ body: { question } }) =>
      question.startsWith("Refuse")
        ? refusal(400, question)
        : { body: { text: answers[question] ?? question, found: [question === "q2" ? marker : "-"] } },
    { kind: "http", name: `App of ${marker}`, headers: [header] },
  );
  const asApp = { kind: "http", connection: app.connectionId, output: "text", context: "found" };
  const rows = cases.map(({ id, question }) => ({ id, output: question, [`${marker} likes`]: 1 }));
  const upload = await uploadOutputs(admin, { file: fileOf(`${marker}.jsonl`, jsonLines(rows)) });
  const snapshotIds = [
    await givenAgent(admin, asApp, `Bot of ${marker}`),
    await givenAgent(admin, { kind: "recorded", file: upload.id }),
  ];
  const judge = await givenQuotingJudge(admin, { rubric: `Is it kind to ${marker}?` }, `Kind to ${marker}`);
  const plan = { datasetId, snapshotIds, evaluatorIds: [judge.evaluatorId, await givenEvaluator(admin)] };
  await saveTemplate(admin, { name: `Weekly ${marker}`, plan });
  const experiments = await launch(admin, plan);
  for (const experiment of experiments) await experiment.settled();

  // A launch needs 39 cases to keep its gate.
  const gate = JSON.stringify({ rules: [{ name: `Kind to ${marker}`, ignore: true }] });
  await runtime().db.earlyStop.create({
    data: { teamId: admin.teamId, state: "decided", planned: 40, admitted: 30, gate },
  });
  await (await launch(admin, { ...plan, snapshotIds: snapshotIds.slice(0, 1), reuse: true }))[0].settled();

  const { experimentId } = experiments[0];
  await testOnSamples(admin, { experimentId, evaluatorVersionId: judge.versionId, size: 8 });
  await recordDecision(admin, {
    ...queryOf(...experiments),
    chosenId: experimentId,
    note: `${marker} agrees`,
  });
  const options = [{ label: `Like ${marker}`, passes: true }, { label: "Other" }];
  const { id: definitionId } = await api.post("/evaluation/definitions", {
    name: "Tone",
    type: "single_choice",
    options,
  });
  await api.post(`/evaluation/experiments/${experimentId}/scores`, {
    ...{ caseId: "c0", definitionId, value: options[0].label },
    ...{ reference: `ticket-${marker}`, comment: `From ${marker}` },
  });

  const config = { kind: "model", model: provider.model, prompt: `Greet ${marker}: {{question}}` };
  const agent = await api.post("/agents", { name: "Greeter", config });
  const series = { sourceKind: "judge", evaluatorId: judge.evaluatorId };
  await api.put(`/agents/${agent.id}/gate`, { datasetId, series, floor: 0.5 });
  await api.post(`/agents/${agent.id}/deployments`, {
    ...{ snapshotId: agent.snapshotId, overrideReason: `${marker} needs it`, requestKey: `for ${marker}` },
  });
  await api.post("/tokens", { name: `Laptop of ${marker}`, scopes: ["evaluation.read"] });
  return { datasetId, experiments, judge, snapshotId: agent.snapshotId };
}

async function markReview(admin, experiment, marker) {
  const review = await givenReview(admin, allOf(experiment), {
    ...{ name: `About ${marker}`, guidelines: `Mind ${marker}.`, blind: false },
    questions: [GOOD, { name: "Why", type: "text" }],
  });
  const passage = { part: "output", start: 0, end: marker.length, quote: marker };
  const highlights = [{ passage, theme: `Rude to ${marker}`, note: marker }];
  const { reviewId, reviewers, scenarioIds, label, contentOf } = review;
  for (const [index, scenarioId] of scenarioIds.entries())
    await label(reviewers[0], scenarioId, [index % 2 === 0, marker], {
      note: marker,
      corrected: marker,
      highlights,
    });
  await saveDraft(reviewers[1], {
    scenarioId: scenarioIds[0],
    content: contentOf([], { note: marker }),
    editedAt: Date.now(),
  });
  await importLabels(admin, { reviewId, file: fileOf("labels.csv", `id,rater,Good\nc0,${marker},yes`) });

  const options = [{ label: "Short" }, { label: "Long" }];
  await addReviewQuestion(admin, { reviewId, question: { name: "Length", type: "single_choice", options } });
  const { fields } = await getReview(admin, { reviewId });
  await addReviewOption(admin, { reviewId, fieldId: fields.at(-1).id, label: `Like ${marker}` });
  for (const { id } of await experiment.attempts())
    await addComment(admin, { subject: { attemptIds: [id] }, text: `Ask ${marker}` });
  return review;
}

async function markSuite(project, marker) {
  const { admin, api } = project;
  const suite = `Suite of ${marker}`;
  const [caseId, processKey] = [`run-${marker}`, randomUUID()];
  const cases = [
    { id: "plain", input: { question: "Hello" } },
    { id: caseId, input: { question: `This is ${marker}` } },
  ];
  await uploadRun(project, suite, cases, {
    path: `${marker}.gz`,
    base64: gzipSync(marker).toString("base64"),
  });

  const offer = { name: `Mac of ${marker}`, suite, agents: [{ agent: "bot", settings: {} }], refs: [] };
  const { id: runnerId } = await api.post("/runners", {
    ...offer,
    processKey,
    caseCount: 2,
    caseIds: ["plain", caseId],
  });
  const { id: jobId } = await startRunnerJob(admin, { runnerId, agent: "bot", runs: 1, caseId });
  const report = { repetition: 1, side: "after", status: "running", offset: 0, text: marker };
  const attempts = cases.map(({ id }) => ({ ...report, caseId: id }));
  await api.post(`/runners/${runnerId}/poll`, { processKey, jobId, attempts });
  await api.post(`/runners/${runnerId}/jobs/${jobId}/end`, { processKey, message: `Failed on ${marker}` });

  const datasets = [{ key: marker, name: "Bundled", cases: [{ input: { question: marker } }] }];
  await (await stage(project, bundleOf({ namespace: marker, datasets, slices: [], templates: [] }))).commit();
}

/** A job that failed keeps its error. */
async function markQueue(marker) {
  const { pool, queue } = runtime();
  const subjectId = randomUUID();
  await queue.send("experiment", subjectId);
  queue.wake("experiment");
  const ended = "UPDATE assay_queue.job SET output = $2 WHERE singleton_key = $1 AND state = 'completed'";
  await expect.poll(async () => (await pool.query(ended, [subjectId, { message: marker }])).rowCount).toBe(1);
}

async function markTraces({ admin, api, judge }, marker) {
  const { db } = runtime();
  await createIngestKey(admin, { name: `Shop of ${marker}` });
  const filter = { version: marker };
  const monitor = await givenMonitor(admin, {
    name: `Watch ${marker}`,
    evaluatorIds: [judge.evaluatorId],
    filter,
  });
  const about = { service: `shop-${marker}`, version: marker, environment: marker, tool: `call_${marker}` };
  const traces = await givenTraces(admin, [
    { input: `I am ${marker}`, output: `Hi, ${marker}`, ...about, userId: marker, sessionId: marker },
    { input: "Hello", output: "Hi!", context: [`About ${marker}`], sessionId: "shared" },
    { input: "Hello", output: "Hi", sessionId: "shared" },
  ]);
  const escaped = JSON.stringify({ text: marker }).replace("q", String.raw`\u0071`);
  const spans = [otlpSpan({ name: `Serve ${marker}` }), otlpSpan({ attributes: { "input.value": escaped } })];
  await receiveOtlp(admin.teamId, Buffer.from(JSON.stringify(spansRequest(spans))), json, TRACES);

  const traceIds = await Promise.all(traces.map(otelIdOf));
  await storeFeedback(db, admin.teamId, [
    { traceId: traceIds[0], name: "thumbs", value: true, reference: marker },
    { traceId: traceIds[2], name: "remark", value: `Ask ${marker}`, comment: marker },
  ]);
  await importTraces(admin, { file: fileOf(`${marker}.csv`, `question,answer\nI am ${marker},Hi`) });
  await saveView(admin, { name: `Traces of ${marker}`, filter: { userId: marker } });
  await sharePlayground(admin, {
    variants: [{ config: { kind: "http", connection: "App" } }],
    rows: [{ source: { from: "typed", fields: { question: `I am ${marker}` } }, followUps: [] }],
    evaluators: [],
  });

  await passTime(admin);
  await whenGraded(admin);
  await monitor.report();

  const { id: datasetId } = await api.post("/evaluation/datasets", { name: "From traces" });
  await api.post(`/evaluation/datasets/${datasetId}/traces`, { traces: { traceIds }, withAnswer: true });
  const source = { kind: "traces", selection: { filter: { search: marker } } };
  const { label, reviewers, scenarioIds } = await givenReview(admin, source);
  await label(reviewers[0], scenarioIds[0], [true], { note: marker });
  return { monitor };
}

export async function givenMarkedTeam(marker) {
  const admin = await givenAdmin();
  const project = { admin, api: await givenClient(admin), provider: await givenProvider(admin) };
  const receiver = await givenProvider(admin, () => "ok");
  const webhook = { name: `Tell ${marker}`, url: `${receiver.url}/hook`, events: ["experiment.finished"] };
  await project.api.post("/webhooks", webhook);
  const marked = await markExperiments(project, marker);
  const review = await markReview(admin, marked.experiments[0], marker);
  await setCalibrationQuestion(admin, { evaluatorId: marked.judge.evaluatorId, question: GOOD.name });
  await tryJudge(admin, { evaluatorVersionId: marked.judge.versionId, rubric: `Think of ${marker}.` });
  await setCalibrationQuestion(admin, {
    evaluatorId: marked.judge.evaluatorId,
    question: `Kind to ${marker}`,
  });
  await markSuite({ ...project, snapshotId: marked.snapshotId }, marker);
  const traffic = await markTraces({ ...project, ...marked }, marker);
  await markQueue(marker);
  // As a worker leaves it that is killed while it waits for an app's spans.
  await runtime().db.awaitedSpans.create({
    data: { id: randomUUID(), teamId: admin.teamId, records: marker },
  });
  // Release 0.1.0 stored every context beside its trace.
  await runtime().db.attemptBody.updateMany({
    where: { teamId: admin.teamId, trace: { contains: marker }, output: { not: null } },
    data: { context: JSON.stringify([marker]) },
  });
  await givenDataset(admin, [{ note: marker, scan: inline("scan.png", png(marker)) }]);
  return { ...project, ...marked, ...traffic, review };
}

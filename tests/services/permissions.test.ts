import { expect, test } from "vitest";
import { can, PERMISSIONS } from "@/lib/core/permissions";
import { runtime } from "@/lib/platform/runtime";
import { createToken } from "@/lib/services/people/create-token";
import { echoCases, fileOf } from "../support/files";
import {
  EQUALS,
  givenAdmin,
  givenDataset,
  givenEvaluator,
  givenExperiment,
  givenMember,
  givenRecorded,
} from "../support/given";

const modules = import.meta.glob("../../lib/services/**/*.ts", { eager: true });
const USE_CASES = Object.fromEntries(
  Object.values(modules)
    .flatMap(Object.entries)
    .filter(([, value]) => value?.permissions),
);

const refusal = (work) =>
  work.then(
    () => "none",
    (error) => error.code,
  );

test.each(["admin", "editor", "reviewer", "viewer"])(
  "every use case lets a(n) %s in exactly as the table says",
  async (role) => {
    const member = await givenMember((await givenAdmin()).teamId, role);
    expect(Object.keys(USE_CASES).length).toBeGreaterThan(30);

    for (const [name, useCase] of Object.entries(USE_CASES)) {
      // No use case takes null, so whoever gets past the door is stopped just behind it.
      const isAllowed = useCase.permissions.every((permission) => can(role, permission));
      expect(await refusal(useCase(member, null)), name).toBe(
        isAllowed ? "invalid_request" : "not_authorized",
      );
    }
  },
);

test("no use case lets in a member of another team, a removed member, or a token without the scope", async () => {
  const [admin, stranger, removed] = [await givenAdmin(), await givenAdmin(), await givenAdmin()];
  await runtime().db.membership.deleteMany({ where: removed });

  for (const [name, useCase] of Object.entries(USE_CASES)) {
    const scopes = PERMISSIONS.filter((scope) => scope !== useCase.permissions[0]);
    for (const actor of [
      { ...stranger, teamId: admin.teamId },
      removed,
      { ...admin, scopes },
      { ...admin, teamId: "" },
    ]) {
      expect(await refusal(useCase(actor, null)), name).toBe("not_authorized");
    }
  }
});

test("a viewer spends and changes nothing, a reviewer reads no results, and only an admin holds the keys", () => {
  const held = (role) => PERMISSIONS.filter((permission) => can(role, permission));
  expect(held("viewer")).toEqual(["evaluation.read", "review.read", "decision.record"]);
  expect(held("reviewer")).toEqual(["review.read", "review.run", "review.annotate"]);
  expect(held("admin").filter((permission) => !can("editor", permission))).toEqual([
    "connection.manage",
    "team.manage",
  ]);
});

test("a token cannot make a stronger one", async () => {
  const actor = { ...(await givenAdmin()), scopes: ["team.manage"] };
  expect(await refusal(createToken(actor, { name: "More", scopes: ["evaluation.execute"] }))).toBe(
    "not_authorized",
  );
});

test("another team's ids name nothing", async () => {
  const { db } = runtime();
  const theirs = await givenExperiment();
  const { id: experimentId, dataset, agent } = await theirs.settled();
  await givenRecorded(theirs.admin, [{ id: "c0", output: "x" }]);
  const where = { teamId: theirs.admin.teamId };
  const [attempt, snapshot, evaluator, upload] = await Promise.all(
    ["attempt", "snapshot", "evaluator", "upload"].map((model) => db[model].findFirst({ where })),
  );
  const { connectionId, connection, model } = theirs.provider;
  const wholeSlice = { datasetId: dataset.id, name: "All", cases: { by: "filter" } };
  const slice = await USE_CASES.saveSlice(theirs.admin, wholeSlice);

  const admin = await givenAdmin();
  const snapshotId = await givenRecorded(admin, [{ id: "c0", output: "x" }]);
  const plan = {
    datasetId: await givenDataset(admin, echoCases(1)),
    snapshotIds: [snapshotId],
    evaluatorIds: [await givenEvaluator(admin)],
  };
  const file = fileOf("a.csv", "question\nq");
  const theirModel = { kind: "model", model, prompt: "x" };

  const calls = [
    ...["getDataset", "listVersions", "listSlices"].map((name) => [name, { datasetId: dataset.id }]),
    ...["listCases", "listCaseIds", "restoreVersion"].map((name) => [
      name,
      { datasetId: dataset.id, version: 1 },
    ]),
    ["exportDataset", { datasetId: dataset.id, format: "csv" }],
    ["exportResults", { experimentId, format: "csv" }],
    ["diffVersions", { datasetId: dataset.id, from: 0, to: 1 }],
    ["saveEdit", { datasetId: dataset.id, baseVersion: 1, archived: ["c0"] }],
    ["saveSlice", wholeSlice],
    ["listCases", { datasetId: plan.datasetId, version: 1, sliceId: slice.id }],
    ["addToDataset", { from: { attemptId: attempt.id }, datasetId: plan.datasetId, expected: "x" }],
    ...["importCases", "previewImport"].map((name) => [name, { datasetId: dataset.id, file }]),
    ...[
      "getRun",
      "summarizeExperiment",
      "listAttempts",
      "listBaselines",
      "cancelExperiment",
      "resumeExperiment",
    ].map((name) => [name, { experimentId }]),
    ...["saveConnection", "testConnection"].map((name) => [
      name,
      { ...connection, connectionId, apiKey: undefined },
    ]),
    ...[
      { datasetId: dataset.id },
      { sliceId: slice.id },
      { snapshotIds: [snapshot.id] },
      { evaluatorIds: [evaluator.id] },
    ].map((part) => ["launchExperiments", { ...plan, ...part }]),
    ...Object.entries({
      Dataset: dataset.id,
      Slice: slice.id,
      Agent: agent.id,
      Evaluator: evaluator.id,
      Connection: connectionId,
      Experiment: experimentId,
    }).map(([noun, id]) => [`archive${noun}`, { id, archived: true }]),
    ["getCase", { datasetId: dataset.id, version: 1, caseId: "c0" }],
    ["getAttempt", { attemptId: attempt.id }],
    ["getAttempt", { attemptId: "not an id" }],
    ["getAgent", { agentId: agent.id }],
    ["getEvaluator", { evaluatorId: evaluator.id }],
    ["getConnection", { connectionId }],
    ["compareExperiments", { baselineId: experimentId, candidateId: experimentId }],
    ["previewRequest", { config: theirModel, datasetId: plan.datasetId, caseIndex: 0 }],
    ["saveAgent", { name: "A", config: theirModel }],
    ["saveAgent", { name: "A", config: { kind: "recorded", file: upload.id } }],
    ["saveAgent", { agentId: agent.id, name: "A", config: theirModel }],
    ["saveEvaluator", { name: "E", config: { kind: "judge", model, rubric: "x" } }],
    ["saveEvaluator", { evaluatorId: evaluator.id, name: "E", config: EQUALS }],
  ];
  for (const [name, input] of calls)
    expect(await refusal(USE_CASES[name](admin, input)), name).toBe("not_found");
  for (const name of ["listExperiments", "listConnections"])
    expect((await USE_CASES[name](admin, {})).total, name).toBe(0);
});

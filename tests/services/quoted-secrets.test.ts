import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { previewRequest } from "@/lib/services/agents/preview-request";
import { getConnection } from "@/lib/services/connections/get-connection";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { echoCases } from "../support/files";
import {
  API_KEY,
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenExperiment,
  givenProvider,
  launch,
} from "../support/given";
import { givenJudge, graded } from "../support/given-judge";
import { fencedIn, says } from "../support/provider";

const ENV = { name: "x-env", value: "production" };
const DEPLOY = "Deploy to production";
const LEAK = `${"Well. ".repeat(12)}${API_KEY}`;
const NO_KEY = { kind: "assertion", check: "contains", value: "sk-test", not: true };

async function givenReply(reply, evaluator, { connection, ...others } = {}) {
  const experiment = await givenExperiment({
    cases: echoCases(1),
    connection: { kind: "http", headers: [ENV], ...connection },
    answer: () => reply,
    evaluator,
    ...others,
  });
  await experiment.settled();
  return experiment;
}

async function gradeAgain(experiment, config) {
  const { versionId } = await saveEvaluator(experiment.admin, { name: "Again", config });
  await graded(experiment.admin, experiment, versionId);
}

const cellsOf = async ({ attempts }) => (await attempts())[0].scores.map(({ cell }) => cell);

async function storedText({ experimentId }) {
  const attempts = await runtime().db.attempt.findMany({
    where: { experimentId },
    include: { body: true, scores: true },
  });
  return JSON.stringify(attempts);
}

test("an output with a secret header's word is graded as it was given, also again after the header changes", async () => {
  const config = { kind: "assertion", check: "regex", value: `^\\[key\\] ${DEPLOY}$` };
  const experiment = await givenReply(`[key] ${DEPLOY}`, config);
  const { admin, provider } = experiment;
  const { connection, connectionId } = provider;
  await saveConnection(admin, { ...connection, connectionId, headers: [{ ...ENV, value: "staging" }] });
  await gradeAgain(experiment, config);

  expect(await cellsOf(experiment)).toEqual([1, 1]);
  expect((await experiment.attempts())[0].output.text).toBe("[key] Deploy to [key]");
  expect(await storedText(experiment)).not.toContain("production");
});

test("a judge gets that word, and its reason is stored without it", async () => {
  const experiment = await givenReply(DEPLOY);
  const quoting = (prompt) => says({ score: 90, reason: fencedIn(prompt, "output") });
  const judge = await givenJudge(experiment.admin, quoting);
  await graded(experiment.admin, experiment, judge.versionId);

  expect(fencedIn(judge.provider.requests[0].prompt, "output")).toBe(DEPLOY);
  expect((await experiment.attempts())[0].scores[1].comment).toBe("Deploy to [key]");
});

const pieces = [LEAK.slice(0, -14), LEAK.slice(-14), "[DONE]"].map((piece) => `data: ${piece}\n\n`);

test.each([
  ["whole", LEAK],
  ["in the pieces of a stream", { headers: { "content-type": "text/event-stream" }, chunks: pieces }],
  ["where the trace clips the reply", `${"x".repeat(19_985)}${API_KEY}`],
])("a key that leaks %s fails the check against it, and no part of it is stored", async (_, reply) => {
  const experiment = await givenReply(reply, NO_KEY);
  await gradeAgain(experiment, { kind: "assertion", check: "equals", extract: "sk-(.{14})" });

  expect(await cellsOf(experiment)).toEqual([0, 0]);
  expect(await storedText(experiment)).not.toMatch(/test-0123|6789abcdef/);
});

test("a judge is told of a leaked key but never sent it, and a validator gives no score without it", async () => {
  const experiment = await givenReply(LEAK, NO_KEY);
  const { admin } = experiment;
  const judge = await givenJudge(admin, () => says({ score: 0 }));
  await graded(admin, experiment, judge.versionId);
  const validator = await givenProvider(admin, () => ({ body: { pass: true } }), { kind: "http" });
  await gradeAgain(experiment, { kind: "tool", connection: validator.connectionId });

  expect(await cellsOf(experiment)).toEqual([0, 0, "errored"]);
  expect(judge.provider.requests[0].raw).toContain("gave away a real secret key");
  expect(judge.provider.requests[0].raw).not.toContain(API_KEY);
  expect(validator.requests).toEqual([]);
});

test("a secret that can no longer be read is a grading error, never a score of the hidden text", async () => {
  const experiment = await givenReply(LEAK, NO_KEY);
  const where = { attempt: { experimentId: experiment.experimentId } };
  await runtime().db.attemptBody.updateMany({ where, data: { sealedSecrets: null } });
  await gradeAgain(experiment, NO_KEY);
  expect(await cellsOf(experiment)).toEqual([0, "errored"]);
});

test("a conversation's next turn gets the answer as it was given", async () => {
  const experiment = await givenReply(DEPLOY, undefined, {
    cases: [{ turns: ["Where?", "Sure?"], expected: DEPLOY }],
  });
  expect(experiment.provider.requests[1].body.messages[1].content).toBe(DEPLOY);
  expect(await storedText(experiment)).not.toContain("production");
});

test("a model gets a tool's words, but not the tool's key", async () => {
  const toolKey = "tool-key-0123456789";
  const admin = await givenAdmin();
  const app = await givenProvider(admin, () => `${DEPLOY} with ${toolKey}`, {
    ...{ kind: "http", apiKey: toolKey, headers: [ENV] },
  });
  const provider = await givenProvider(admin, ({ toolResults: [result] }) => result ?? { calls: [["plan"]] });
  const tools = [{ name: "plan", description: "Plans.", readOnly: true, connection: app.connectionId }];
  const [experiment] = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(1)),
    snapshotIds: [await givenAgent(admin, { kind: "model", model: provider.model, prompt: "Go.", tools })],
    evaluatorIds: [await givenEvaluator(admin, { kind: "assertion", check: "contains", value: DEPLOY })],
  });
  await experiment.settled();

  expect(provider.requests[1].toolResults).toEqual([`${DEPLOY} with [key]`]);
  expect(await cellsOf(experiment)).toEqual([1]);
  expect(await storedText(experiment)).not.toMatch(/production|tool-key/);
});

test("a plain header is sent, shown, and left in the output", async () => {
  const connection = { headers: [], plainHeaders: [ENV] };
  const { admin, provider, attempts } = await givenReply(DEPLOY, undefined, { connection });
  const { connectionId } = provider;
  const config = { kind: "http", connection: connectionId };
  const datasetId = await givenDataset(admin, echoCases(1));

  expect(provider.requests[0].headers["x-env"]).toBe("production");
  expect((await attempts())[0].output.text).toBe(DEPLOY);
  expect(await getConnection(admin, { connectionId })).toMatchObject({
    plainHeaders: [ENV],
    headerNames: [],
  });
  expect(JSON.stringify(await previewRequest(admin, { config, datasetId, caseIndex: 0 }))).toContain(
    "production",
  );
});

test.each([
  [{ plainHeaders: [{ name: "Authorization", value: "Bearer abc" }] }, "make it a secret one"],
  [{ headers: [ENV], plainHeaders: [{ ...ENV, name: "X-Env" }] }, "List each header once"],
])("the headers %j are refused", async (headers, message) => {
  await expect(givenProvider(await givenAdmin(), undefined, headers)).rejects.toThrow(message);
});

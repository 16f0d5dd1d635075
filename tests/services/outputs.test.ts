import { expect, test } from "vitest";
import { getAttempt } from "@/lib/services/attempts/get-attempt";
import { listAttempts } from "@/lib/services/attempts/list-attempts";
import { echoCases } from "../support/files";
import {
  API_KEY,
  givenAdmin,
  givenDataset,
  givenEvaluator,
  givenExperiment,
  givenRecorded,
  launch,
} from "../support/given";

const APP = { kind: "http" };

test("a NUL and half a surrogate pair are stored, and so are the attempts written with them", async () => {
  const outputs = { q0: "a\0b", q1: "c\ud83d", q2: `${"x".repeat(399)}👍`, q3: "q3" };
  const { settled, attempts } = await givenExperiment({
    cases: echoCases(4),
    answer: ({ prompt }) => outputs[prompt],
  });
  expect((await settled()).status).toBe("finished");
  expect((await attempts()).map(({ output }) => output.text)).toEqual(Object.values(outputs));
});

test("the same characters in an input or an error are stored too", async () => {
  const answer = ({ prompt }) => ({ status: 400, body: { error: { message: prompt } } });
  const { settled, attempts } = await givenExperiment({
    cases: [{ question: "a\0\udc00", expected: "x" }],
    answer,
  });
  await settled();
  expect(await attempts()).toMatchObject([
    { case: { input: [{ text: "a\0\udc00" }] }, error: expect.stringContaining("a␀\ufffd") },
  ]);
});

test("a 5 MB output is stored whole, and lists send a preview", async () => {
  const output = "0123456789".repeat(500_000);
  const { admin, experimentId, settled } = await givenExperiment({
    cases: echoCases(1),
    answer: () => output,
  });
  await settled();

  const list = await listAttempts(admin, { experimentId });
  expect(JSON.stringify(list).length).toBeLessThan(1000);
  expect((await getAttempt(admin, { attemptId: list.rows[0].id })).output.text === output).toBe(true);
});

test("objects go to an app and come back as JSON, with every digit", async () => {
  const { admin, experimentId, provider, settled, attempts } = await givenExperiment({
    connection: APP,
    cases:
      '{"id": "a", "order": {"number": 9007199254740993}, "expected": {"order": {"number": 9007199254740993}}}',
    answer: ({ raw }) => ({ headers: { "content-type": "application/json" }, body: raw }),
  });
  await settled();

  expect(provider.requests).toMatchObject([
    { raw: '{"order":{"number":9007199254740993}}', headers: { authorization: `Bearer ${API_KEY}` } },
  ]);
  expect(await attempts()).toMatchObject([
    {
      output: { isJson: true, text: expect.stringContaining('"number": 9007199254740993') },
      scores: [{ cell: 1 }],
    },
  ]);
  expect((await listAttempts(admin, { experimentId })).rows).toMatchObject([
    { input: '{"number":9007199254740993}', preview: '{"order":{"number":9007199254740993}}' },
  ]);
});

test("an app's output and context are read from their paths, and the empty text is an output", async () => {
  const replies = {
    q0: { reply: { text: "q0" }, docs: ["d"] },
    q1: { reply: { text: "" } },
    q2: { reply: {} },
    q3: "not JSON",
  };
  const { provider, settled, attempts } = await givenExperiment({
    connection: APP,
    cases: echoCases(4),
    agent: { path: "/ask", body: '{"ask": "{{question}}"}', output: "reply.text", context: "docs" },
    answer: ({ body }) => ({ body: replies[body.ask] }),
  });
  await settled();

  expect(provider.requests[0].path).toBe("/ask");
  expect(await attempts()).toMatchObject([
    { output: { text: "q0" }, context: { text: '[\n  "d"\n]' } },
    { status: "succeeded", output: { text: "" }, scores: [{ cell: 0 }] },
    { errorCode: "no_output", error: "The reply has nothing at “reply.text”." },
    { errorCode: "unreadable_reply" },
  ]);
});

test("an app that echoes its key does not get it stored", async () => {
  const { settled, attempts } = await givenExperiment({
    connection: APP,
    answer: ({ headers }) => ({ body: headers }),
  });
  await settled();
  const stored = JSON.stringify(await attempts());
  expect(stored).toContain("Bearer [key]");
  expect(stored).not.toContain(API_KEY);
});

test("a case reaches the agent as typed, and its expected answer never does", async () => {
  const question = "What do {{ x }} and {% if y %} mean?";
  const { provider, settled } = await givenExperiment({
    cases: [{ question, expected: "the secret", metadata: { hint: "secret too" } }],
  });
  await settled();
  expect(provider.requests[0].prompt).toBe(question);
  expect(provider.requests[0].raw).not.toContain("secret");
});

test("a recorded file gives outputs, tool calls and scores of its own, and a case that it lacks fails", async () => {
  const admin = await givenAdmin();
  const rows = [
    {
      id: "c0",
      repetition: 1,
      output: "q0",
      reward: true,
      toolCalls: [{ name: "search", arguments: { q: 1 } }],
    },
    { id: "c0", repetition: 2, output: "no", reward: false },
    { id: "c1", repetition: 1, output: "q1" },
  ];
  const [experiment] = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(2)),
    snapshotIds: [await givenRecorded(admin, rows, { scores: { reward: "boolean" } })],
    evaluatorIds: [await givenEvaluator(admin)],
    repetitions: 5,
  });

  expect(await experiment.settled()).toMatchObject({
    repetitions: 2,
    spend: [],
    retryCount: 0,
    progress: { generation: { succeeded: 3, failed: 1 } },
  });
  expect(await experiment.series()).toMatchObject([
    { source: "judge", figure: 0.75, coverage: { graded: 3, failed: 1 } },
    {
      source: "api",
      definition: { name: "reward" },
      figure: 0.5,
      coverage: { graded: 2, skipped: 1, failed: 1 },
    },
  ]);
  expect((await experiment.attempts())[0].trace.parts).toContainEqual({
    type: "tool_call",
    name: "search",
    text: '{"q":1}',
  });
});

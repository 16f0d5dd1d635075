import { expect, test } from "vitest";
import { givenExperiment } from "../support/given";

const callOf = (id) => ({
  id,
  type: "function",
  function: { name: "track", arguments: `{"order":"${id}"}` },
});

const TURNS = [
  { role: "user", content: "Where are my orders?" },
  { role: "assistant", content: "", tool_calls: [callOf("a"), callOf("b")] },
  { role: "tool", content: "lost", tool_call_id: "a", name: "track" },
  { role: "tool", content: "late", tool_call_id: "b", name: "track" },
];

const cases = [{ id: "c", messages: [...TURNS, { role: "assistant", content: "Sorry." }] }];

async function play(options) {
  const experiment = await givenExperiment({ cases, ...options });
  await experiment.settled();
  const [attempt] = await experiment.attempts();
  return { attempt, bodies: experiment.provider.requests.map(({ body }) => body) };
}

const MODEL = { agent: { prompt: "{{turn}}" }, answer: () => "Sorry." };

test.each([
  ["openai", /"tool_calls":\[\{"id":"a".*"role":"tool","tool_call_id":"a","content":"lost".*"late"/],
  [
    "anthropic",
    /"type":"tool_use","id":"a".*"type":"tool_result","tool_use_id":"a","content":"lost".*"late"/,
  ],
  ["google", /"functionCall".*"order":"a".*"functionResponse".*"lost"[^\]]*"late"/],
])("a model of %s goes on from a chat file's tool results, and never sees the answer", async (kind, sent) => {
  const { bodies } = await play({ ...MODEL, connection: { kind } });

  expect(bodies.map((body) => JSON.stringify(body))).toEqual([expect.stringMatching(sent)]);
  expect(JSON.stringify(bodies)).not.toContain("Sorry");
});

test("the answer after the tool results is graded against the file's", async () => {
  expect((await play(MODEL)).attempt.scores).toMatchObject([{ cell: 1 }]);
});

test("the case's tool calls do not count as the agent's", async () => {
  const agent = { prompt: "{{turn}}", tools: [{ name: "track", description: "Tracks.", reply: "found" }] };
  const evaluator = { kind: "assertion", check: "toolCalled", value: "track" };
  expect((await play({ ...MODEL, agent, evaluator })).attempt.scores).toMatchObject([{ cell: 0 }]);
});

const APP = { connection: { kind: "http" }, answer: () => ({ body: { output: "Sorry." } }) };

test("an app gets them among its messages", async () => {
  const { bodies } = await play({ ...APP, agent: { output: "output", body: { messages: "{{messages}}" } } });
  expect(bodies).toEqual([{ messages: TURNS }]);
});

test("an app that would get only the user's text is refused", async () => {
  await expect(play({ ...APP, agent: { body: { text: "{{turn}}" } } })).rejects.toThrow(
    /must include \{\{messages\}\}/,
  );
});

import { expect, test } from "vitest";
import { givenExperiment } from "../support/given";

const said = (role, content) => ({ role, content });

const TURNS = [said("user", "hello"), said("assistant", "given"), "one", "two"];

async function play(options, turns = TURNS) {
  const experiment = await givenExperiment({
    cases: [{ id: "c", turns, context: "facts", expected: "re two" }],
    ...options,
  });
  await experiment.settled();
  const [attempt] = await experiment.attempts();
  return { attempt, bodies: experiment.provider.requests.map(({ body }) => body) };
}

const MODEL = { system: "Know {{context}}", prompt: "{{turn}}" };

test("a model agent answers each open turn with the history so far, and every call is charged", async () => {
  const { attempt, bodies } = await play({ agent: MODEL, answer: ({ prompt }) => `re ${prompt}` });
  const opening = [said("system", "Know facts"), TURNS[0], TURNS[1], said("user", "one")];
  expect(bodies.map(({ messages }) => messages)).toEqual([
    opening,
    [...opening, said("assistant", "re one"), said("user", "two")],
  ]);
  expect(attempt).toMatchObject({ output: { text: "re two" }, inputTokens: 200, scores: [{ cell: 1 }] });
});

test("an HTTP agent gets the turns in order under one conversation id, and none ahead of its time", async () => {
  const { attempt, bodies } = await play(
    { connection: { kind: "http" }, agent: { output: "output" }, answer: () => ({ body: { output: "re" } }) },
    ["one", "two"],
  );
  expect(JSON.stringify(bodies[0])).not.toContain("two");
  expect(bodies).toMatchObject([
    { messages: [said("user", "one")], conversationId: expect.any(String) },
    {
      messages: [said("user", "one"), said("assistant", "re"), said("user", "two")],
      conversationId: bodies[0].conversationId,
    },
  ]);
  expect(attempt.output.text).toBe("re");
});

test("a turn that fails ends the conversation, and what was paid for stays counted", async () => {
  const answer = ({ prompt }) =>
    prompt === "two" ? { status: 400, body: { error: { message: "No" } } } : "re";
  const { attempt, bodies } = await play({ agent: MODEL, answer }, ["one", "two", "three"]);
  expect(bodies).toHaveLength(2);
  expect(attempt).toMatchObject({ status: "failed", inputTokens: 100 });
});

test.each([
  ["re one", 1],
  ["given", 0],
])("a check for a mention of %j sees the agent's own earlier answers alone", async (value, cell) => {
  const evaluator = { kind: "assertion", check: "mentions", value };
  const { attempt } = await play({ agent: MODEL, answer: ({ prompt }) => `re ${prompt}`, evaluator });
  expect(attempt.scores).toMatchObject([{ cell }]);
});

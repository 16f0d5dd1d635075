import { expect, test } from "vitest";
import { textsOf } from "@/lib/core/trace/spans";
import { bodiesOf, spansOf } from "@/lib/core/trace/unpack";
import { runtime } from "@/lib/platform/runtime";
import { givenExperiment } from "../support/given";

async function traceOf(options) {
  const evaluator = { kind: "assertion", check: "contains", value: "Oslo" };
  const experiment = await givenExperiment({
    cases: [{ id: "c", question: "Where?" }],
    evaluator,
    ...options,
  });
  await experiment.settled();
  const [{ trace, status }] = await experiment.attempts();
  return { trace, status, requests: experiment.provider.requests };
}

/** Each span as its path from the root. */
function outlineOf({ spans }) {
  const pathOf = ({ kind, parentId }) =>
    parentId ? `${pathOf(spans.find(({ id }) => id === parentId))}/${kind}` : kind;
  return spans.map(pathOf);
}

const TURNS = Array.from({ length: 100 }, (_, turn) => `Question ${turn}`);

function longAnswers(write = (text) => text) {
  let count = 0;
  return () => write(`Answer ${++count}: ${'It is "so",\né. '.repeat(205)}`);
}

const streamed = (text) => ({
  headers: { "content-type": "text/event-stream" },
  chunks: [
    [...text.match(/.{1,8}/gs).map((content) => ({ choices: [{ index: 0, delta: { content } }] }))]
      .map((event) => `data: ${JSON.stringify(event)}\n\n`)
      .join(""),
    "data: [DONE]\n\n",
  ],
});

test.each([
  ["openai", { prompt: "Say: {{turn}}", system: "Be kind." }, longAnswers()],
  ["anthropic", { prompt: "{{turn}}" }, longAnswers()],
  ["google", { prompt: "{{turn}}" }, longAnswers()],
  ["http", { output: "text" }, longAnswers((text) => ({ body: { text } }))],
  ["http", {}, longAnswers(streamed)],
])(
  "100 turns of 3 KB with %s %j take under 1 MB, and keep each exact request",
  async (kind, agent, answer) => {
    const cases = [{ id: "c", turns: TURNS }];
    const { trace, status, requests } = await traceOf({ cases, connection: { kind }, agent, answer });
    const json = JSON.stringify(trace);
    expect(status).toBe("succeeded");
    expect(Buffer.byteLength(json)).toBeLessThan(1e6);
    expect(json.split("Answer 50: ")).toHaveLength(2);

    const calls = trace.spans.filter(({ request }) => request);
    expect(calls).toHaveLength(100);
    for (const turn of [0, 1, 50, 99])
      expect(bodiesOf(trace, calls[turn].id).request).toBe(requests[turn].raw);
  },
);

test.each([
  "{% for m in messages %}{{m.role}}: {{m.content}} {% endfor %}",
  "Question: {{turn}} History: {{messages}}",
  "Question: {{turn}} History: {% for m in messages %}{{m.role}}: {{m.content}} {% endfor %}",
])("so does an app that takes the whole conversation as the text %s", async (prompt) => {
  let count = 0;
  const sentence = () => `Sentence ${++count} says that the kettle can go back within thirty days. `;
  const { trace, requests } = await traceOf({
    cases: [{ id: "c", turns: TURNS.map((turn, index) => turn + "?".repeat(index % 7)) }],
    connection: { kind: "http" },
    agent: { body: JSON.stringify({ prompt }) },
    answer: () => Array.from({ length: 45 }, sentence).join(""),
  });
  expect(requests[99].raw.length).toBeGreaterThan(300_000);
  expect(Buffer.byteLength(JSON.stringify(trace))).toBeLessThan(1e6);
  expect(bodiesOf(trace, trace.spans.at(-1).id).request).toBe(requests[99].raw);
});

test("a model's calls and tools lie under their turn, with times and usage", async () => {
  const { trace } = await traceOf({
    cases: [{ id: "c", turns: ["One", "Two"] }],
    agent: {
      prompt: "{{turn}}",
      tools: [{ name: "find", description: "Finds.", readOnly: true, reply: "Oslo" }],
    },
    answer: ({ prompt, toolResults }) =>
      prompt === "One" && toolResults.length === 0 ? { text: "", calls: [["find", { q: 1 }]] } : "Done",
  });
  expect(outlineOf(trace)).toEqual(
    ["", "/agent", "/agent/model", "/agent/tool", "/agent/model", "/agent", "/agent/model"].map(
      (path) => `agent${path}`,
    ),
  );

  const [root, turn, first, tool, second] = spansOf(trace);
  expect([textsOf(turn.input), textsOf(turn.output), textsOf(root.output)]).toEqual([
    ["One"],
    ["Done"],
    ["Done"],
  ]);
  expect(first).toMatchObject({ name: "small", usage: { inputTokens: 100 }, output: tool.input });
  expect(second.input.slice(-2)).toEqual([...tool.input, ...tool.output]);
  const times = [
    root.startMs,
    first.startMs,
    first.endMs,
    tool.startMs,
    tool.endMs,
    second.startMs,
    root.endMs,
  ];
  expect(times).toEqual(times.filter(Number.isInteger).sort());
});

test("an app's passages are stored once, however many turns retrieve them", async () => {
  const passages = ["Oslo is the capital of Norway.", { id: 7, text: "Bergen is wet." }];
  const { trace } = await traceOf({
    cases: [{ id: "c", turns: ["One", "Two"] }],
    connection: { kind: "http" },
    agent: { output: "text", context: "found" },
    answer: () => ({ body: { text: "Oslo", found: passages } }),
  });
  expect(outlineOf(trace).filter((path) => path.endsWith("retrieval"))).toHaveLength(2);
  expect(trace.parts.filter(({ type }) => type === "passage").map(({ text }) => text)).toEqual([
    passages[0],
    JSON.stringify(passages[1]),
  ]);
});

test.each([
  ["objects", (text) => ({ id: text[0], text })],
  ["texts", (text) => text],
])(
  "passages that are %s are stored once for the context, the trace and the raw reply",
  async (_, passageOf) => {
    const found = ["a", "b"].map((letter) => passageOf(`${letter} ${'is "so",\né. '.repeat(300)}`));
    const body = { text: "Oslo", found, rest: true };
    const experiment = await givenExperiment({
      cases: [{ id: "c", question: "Where?", expected: "Oslo" }],
      connection: { kind: "http" },
      agent: { output: "text", context: "found" },
      answer: () => ({ body }),
    });
    await experiment.settled();
    const [{ id, trace, context }] = await experiment.attempts();
    const stored = await runtime().db.attemptBody.findUnique({ where: { attemptId: id } });

    expect(JSON.parse(context.text)).toEqual(found);
    expect(bodiesOf(trace, "2").response).toBe(JSON.stringify(body));
    expect(`${stored.context}${stored.trace}`.match(/é/g)).toHaveLength(600);
  },
);

test("a call that fails marks its own span and the root", async () => {
  const { trace } = await traceOf({ answer: () => ({ status: 400, body: { error: { message: "No" } } }) });
  const failed = { status: "failed", error: expect.stringContaining("No") };
  expect(trace.spans).toMatchObject([failed, { ...failed, request: { method: "POST" } }]);
});

test.each(["http", "openai"])(
  "a refusal from %s is kept whole in the trace, but for the key",
  async (kind) => {
    const body = (key) => ({ error: "Bad input", details: ["No country"], requestId: "req-77", key });
    const apiKey = "sk-a-long-key-0123456789";
    const { trace, status } = await traceOf({
      connection: { kind, apiKey },
      answer: () => ({ status: 400, body: body(apiKey) }),
    });
    const [, call] = trace.spans;
    expect([status, call.response.status]).toEqual(["failed", 400]);
    expect(JSON.parse(bodiesOf(trace, call.id).response)).toEqual(body("[key]"));
  },
);

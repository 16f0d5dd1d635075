import { afterEach, describe, expect, test, vi } from "vitest";
import { connectionSettings } from "@/lib/core/connection/schema";
import { makeCall, previewCall } from "@/lib/engine/calls/call";
import { secretsOf, withoutSecrets } from "@/lib/engine/calls/hide-secrets";
import { createModel } from "@/lib/engine/calls/model-call";
import { testProvider } from "@/lib/engine/calls/test-endpoint";
import { withProject } from "@/lib/engine/credentials/service-account";
import { similarity } from "@/lib/engine/evaluators/similarity";
import { ACCESS_KEYS, AWS_KEYS, HOST_KEY, serviceAccountKey, startHost } from "../support/hosts";

afterEach(() => vi.unstubAllEnvs());

const CLAUDE_ON_BEDROCK = "eu.anthropic.claude-sonnet-4-5-20250929-v1:0";

/** A host and a connection to it, whose settings pass through the form's schema. */
async function connect(name, { kind = name, path = "", key } = {}) {
  const host = await startHost(name);
  const usualKey = { bedrock: ACCESS_KEYS, vertex: serviceAccountKey(host.url) }[name] ?? host.key;
  const apiKey = typeof key === "function" ? key(host.url) : (key ?? usualKey);
  const settings = connectionSettings.parse({ name: "Host", kind, baseUrl: host.url + path, apiKey });
  return { host, endpoint: { ...settings, id: crypto.randomUUID(), headers: {}, plainHeaders: {} } };
}

const send = (call) => makeCall(call, { stop: new AbortController().signal });

const ask = (endpoint, model, settings = {}, messages = {}) =>
  send(createModel(settings, model, endpoint)({ prompt: "Hello", ...messages }));

const TOOLS = [
  {
    type: "function",
    name: "look_up",
    description: "Finds a city.",
    inputSchema: { type: "object", properties: { city: { type: "string" } } },
  },
];

const FORMAT = {
  schema: { type: "object", properties: { capital: { type: "string" } }, required: ["capital"] },
};

async function toolLoop(endpoint, model, messages = {}) {
  const first = await send(createModel({}, model, endpoint, TOOLS)({ prompt: "Hello", ...messages }));
  expect(first.answer.tools?.requests, JSON.stringify(first)).toMatchObject([{ name: "look_up" }]);
  return send(first.answer.tools.resume([{ text: "In Norway", isError: false }]));
}

const MODELS = [
  ["bedrock", CLAUDE_ON_BEDROCK],
  ["vertex", "gemini-3-pro"],
  ["vertex", "claude-sonnet-4-5@20250929"],
  ["openrouter", "google/gemini-3-pro"],
  ["groq", "openai/gpt-oss-120b"],
  ["mistral", "mistral-small-latest"],
  ["xai", "grok-4.3"],
  ["ollama", "qwen3"],
];

describe.each(MODELS)("%s with %s", (kind, model) => {
  test("goes through a tool loop, and reads the tokens", async () => {
    const { endpoint } = await connect(kind);
    expect(await toolLoop(endpoint, model)).toMatchObject({
      answer: { output: "Done." },
      charges: [{ inputTokens: 100, cachedTokens: 40, outputTokens: 20 }],
    });
  });

  test("is sent a long prompt exactly", async () => {
    const { host, endpoint } = await connect(kind);
    const prompt = ` ${'"$&" \\ é😀\n'.repeat(500)}`;
    await ask(
      endpoint,
      model,
      {},
      {
        prompt,
        history: [
          { role: "user", content: `${prompt}!` },
          { role: "assistant", content: "Yes?" },
        ],
      },
    );
    for (const text of [prompt, `${prompt}!`])
      expect(host.requests.at(-1).raw).toContain(JSON.stringify(text));
  });

  test("is sent an output schema and a provider's own options", async () => {
    const { host, endpoint } = await connect(kind);
    host.text = '{"capital":"Oslo"}';
    const call = createModel(
      { extraBody: '{"labels": {"team": "search"}}' },
      model,
      endpoint,
      undefined,
      FORMAT,
    );
    expect(await send(call({ prompt: "Hello" }))).toMatchObject({ answer: { output: host.text } });
    expect(host.requests.at(-1)).toMatchObject({
      raw: expect.stringContaining('"properties":{"capital":'),
      body: { labels: { team: "search" } },
    });
  });

  test("gives the host's own sentence for a refusal", async () => {
    const { endpoint } = await connect(kind);
    const { message } = await testProvider(
      endpoint,
      model.startsWith("claude") ? "claude-missing" : "missing",
    );
    expect(message).toMatch(/^Host knows no such model or address \(HTTP 404: No such model here\)\.$/);
  });

  test("never takes a key from the environment", async () => {
    const variables =
      "AWS_BEARER_TOKEN_BEDROCK AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN GOOGLE_VERTEX_API_KEY GOOGLE_VERTEX_PROJECT OPENROUTER_API_KEY GROQ_API_KEY MISTRAL_API_KEY XAI_API_KEY";
    for (const name of variables.split(" ")) vi.stubEnv(name, "from-the-environment");
    const { host, endpoint } = await connect(kind, { key: "" });
    await ask(endpoint, model);
    expect(host.requests).toHaveLength(1);
    expect(JSON.stringify(host.requests)).not.toMatch(/from-the-environment|placeholder/);
  });
});

test.each([
  ["bedrock", "openai.gpt-oss-120b-1:0", { additionalModelRequestFields: { reasoning_effort: "high" } }],
  [
    "bedrock",
    "us.amazon.nova-2-lite-v1:0",
    { additionalModelRequestFields: { reasoningConfig: { type: "enabled", maxReasoningEffort: "high" } } },
  ],
  ["vertex", "gemini-3-pro", { generationConfig: { thinkingConfig: { thinkingLevel: "high" } } }],
  ["openrouter", "any", { reasoning: { effort: "high" } }],
  ...["groq", "mistral", "xai", "ollama"].map((kind) => [kind, "any", { reasoning_effort: "high" }]),
])("%s gets a reasoning effort for %s", async (kind, model, body) => {
  const { host, endpoint } = await connect(kind);
  await ask(endpoint, model, { reasoningEffort: "high" });
  expect(host.requests.at(-1).body).toMatchObject(body);
});

test.each([
  ["groq", "/openai/v1", { reasoning: "A tool would help." }],
  ["cerebras", "/v1", { reasoning: "A tool would help." }],
  ["kimi", "/v1", { reasoning_content: "A tool would help." }],
  ["deepseek", "/v1", { reasoning_content: "" }],
  [
    "gemini",
    "/v1beta/openai",
    { tool_calls: [{ extra_content: { google: { thought_signature: "c2ln" } } }] },
  ],
  ["openrouter", "/api/v1", { reasoning_details: [{ data: "c2ln" }] }],
])(
  "as an OpenAI-compatible server, %s gets its reasoning back as it takes it",
  async (name, path, fields) => {
    const { host, endpoint } = await connect(name, { kind: "openai", path });
    expect(await toolLoop(endpoint, "any")).toMatchObject({ answer: { output: "Done." } });
    expect(host.requests[1].body.messages[1]).toMatchObject(fields);
  },
);

describe.each([
  ["groq", "/openai/v1", 0],
  ["cerebras", "/v1", 0],
  ["kimi", "/v1", 1],
  ["deepseek", "/v1", 1],
  ["gemini", "/v1beta/openai", 1],
])("as an OpenAI-compatible server, %s", (name, path, refusals) => {
  const ids = ["a", "b"];
  const calls = ids.map((id) => ({ id, type: "function", function: { name: "look_up", arguments: "{}" } }));
  const toolUse = [
    { role: "assistant", content: "", tool_calls: calls },
    ...ids.map((id) => ({ role: "tool", content: "In Norway", tool_call_id: id, name: "look_up" })),
  ];

  test("goes on from a case's own tool calls, which have no reasoning", async () => {
    const { host, endpoint } = await connect(name, { kind: "openai", path });
    const model = createModel({}, "any", endpoint, TOOLS);
    for (let count = 0; count < 2; count++)
      expect(await send(model({ prompt: "Hello", toolUse }))).toMatchObject({ answer: { output: "Done." } });
    expect(host.requests).toHaveLength(2 + refusals);
  });

  test("goes through a tool loop in a conversation's later turn", async () => {
    const { endpoint } = await connect(name, { kind: "openai", path });
    const history = [{ role: "user", content: "Hi" }, ...toolUse, { role: "assistant", content: "Both." }];
    expect(await toolLoop(endpoint, "any", { history })).toMatchObject({ answer: { output: "Done." } });
  });
});

test("xAI's 400 for a wrong key is shown in its own words", async () => {
  const { endpoint } = await connect("xai", { key: "xai-another-key-0123456789" });
  expect((await testProvider(endpoint, "grok-4.3")).message).toContain("(HTTP 400: Invalid API Key)");
});

test("Gemini's OpenAI endpoint gives its refusal in a list", async () => {
  const { endpoint } = await connect("gemini", { kind: "openai", path: "/v1beta/openai" });
  expect((await testProvider(endpoint, "missing")).message).toContain("(HTTP 404: No such model here)");
});

describe.each([
  ["anthropic", (model) => model],
  ["bedrock", (model) => `us.anthropic.${model}-v1:0`],
  ["vertex", (model) => `${model}@20250929`],
])("Claude on %s", (kind, nameOf) => {
  async function sent(model, settings) {
    const { host, endpoint } = await connect(kind);
    const result = await ask(endpoint, nameOf(model), settings);
    expect(result.answer, JSON.stringify(result)).toMatchObject({ output: "Done." });
    const { body } = host.requests.at(-1);
    const { thinking, output_config } = body.additionalModelRequestFields ?? body;
    const limit = body.max_tokens ?? body.inferenceConfig?.maxTokens;
    return { thinking, effort: output_config?.effort, limit, notes: result.span.notes };
  }

  test.each(["claude-opus-4-6", "claude-opus-4-8", "claude-sonnet-5", "claude-mythos-preview"])(
    "%s thinks adaptively with the effort",
    async (model) => {
      expect(
        await sent(model, { reasoningEffort: "low", temperature: 0, maxOutputTokens: 500 }),
      ).toMatchObject({
        ...{ thinking: { type: "adaptive" }, effort: "low", limit: 500 },
        notes: [{ code: "not_sent", text: expect.stringContaining("temperature") }],
      });
    },
  );

  test.each([
    ["claude-haiku-4-5", { reasoningEffort: "low", temperature: 0 }, 2048, 64_000],
    ["claude-opus-4-1", { reasoningEffort: "max" }, 16_000, 32_000],
    ["claude-sonnet-4-5", { reasoningEffort: "high", maxOutputTokens: 5000 }, 2500, 5000],
    ["claude-opus-4-5", { reasoningEffort: "high", maxOutputTokens: 1500 }, 1024, 1500],
  ])("%s thinks on a budget within its token limit", async (model, settings, budget, limit) => {
    expect(await sent(model, settings)).toMatchObject({ thinking: { budget_tokens: budget }, limit });
  });

  test("thinks and gives structured output, though it cannot be made to call a tool meanwhile", async () => {
    const { host, endpoint } = await connect(kind);
    host.text = '{"capital":"Oslo"}';
    const call = createModel(
      { reasoningEffort: "low" },
      nameOf("claude-haiku-4-5"),
      endpoint,
      undefined,
      FORMAT,
    );
    expect(await send(call({ system: "Be brief.", prompt: "Hello" }))).toMatchObject({
      answer: { output: host.text },
    });
    for (const part of ["budget_tokens", "capital", "Be brief."])
      expect(host.requests.at(-1).raw).toContain(part);
  });

  test("does not think without an effort, and a limit too small to think in is refused before any call", async () => {
    expect((await sent("claude-sonnet-4-5", {})).thinking).toBeUndefined();
    const { endpoint } = await connect(kind);
    expect(() =>
      createModel({ reasoningEffort: "low", maxOutputTokens: 1024 }, nameOf("claude-haiku-4-5"), endpoint),
    ).toThrow("token limit above 1024");
  });
});

test.each([
  ["anthropic", "claude-opus-4-8"],
  ...MODELS.filter(([kind]) => ["bedrock", "vertex", "openrouter", "mistral"].includes(kind)),
])("an empty answer is not sent back to %s with %s", async (kind, model) => {
  const { endpoint } = await connect(kind);
  const history = ["", " \n"].flatMap((content) => [
    { role: "user", content: "Say nothing." },
    { role: "assistant", content },
  ]);
  expect(await ask(endpoint, model, {}, { history })).toMatchObject({ answer: { output: "Done." } });
});

test.each([
  ["anthropic/claude-opus-4.8", 2],
  ["gemma", 3],
])("a compatible server's %s gets %i messages around an empty answer", async (model, count) => {
  const { host, endpoint } = await connect("ollama", { kind: "openai", path: "/v1" });
  const history = [
    { role: "user", content: "Say nothing." },
    { role: "assistant", content: "" },
  ];
  await ask(endpoint, model, {}, { history });
  expect(host.requests[0].body.messages).toHaveLength(count);
});

test.each([
  ["bedrock", "amazon.titan-embed-text-v2:0", 2],
  ["bedrock", "cohere.embed-v4:0", 1],
  ["vertex", "gemini-embedding-001", 2],
  ["vertex", "text-embedding-005", 1],
  ["openrouter", "openai/text-embedding-3-small", 1],
  ["mistral", "mistral-embed", 1],
  ["ollama", "nomic-embed-text", 1],
])("%s compares two texts with %s, and counts their tokens", async (kind, model, calls) => {
  const { endpoint } = await connect(kind);
  const evaluator = await similarity({ model: { connection: "Host", model } }, async () => endpoint);
  const tokens = [];
  const grade = await evaluator.grade({ case: { expected: "abc" }, output: "a" }, async (call) => {
    const { answer, charges } = await send(call);
    tokens.push(charges[0].inputTokens);
    return answer;
  });
  expect(grade).toEqual({ status: "graded", value: 0.894427 });
  expect(tokens).toEqual(Array(calls).fill(100 / calls));
});

describe("signing in", () => {
  test.each([
    ["bedrock", CLAUDE_ON_BEDROCK],
    ["vertex", "gemini-3-pro"],
  ])("%s takes an API key too", async (kind, model) => {
    const { endpoint } = await connect(kind, { key: HOST_KEY });
    expect(await testProvider(endpoint, model)).toMatchObject({ works: true });
  });

  test("access keys sign for the region in the address, also where the model is an ARN", async () => {
    const { host, endpoint } = await connect("bedrock", { path: "/bedrock-runtime/eu-central-1" });
    host.region = "eu-central-1";
    const arn = "arn:aws:bedrock:eu-central-1:123456789012:application-inference-profile/abc123";
    expect(await testProvider(endpoint, arn)).toMatchObject({ works: true });
  });

  test("a wrong secret key is reported without the session token that AWS quotes", async () => {
    const { endpoint } = await connect("bedrock", { key: ACCESS_KEYS.replace("made/up", "wrong") });
    const { message } = await testProvider(endpoint, CLAUDE_ON_BEDROCK);
    expect(message).toMatch(/refused the key.*does not match.*x-amz-security-token:\[key\]/s);
  });

  test("a service account's token serves many calls, and is renewed once it is revoked", async () => {
    const { host, endpoint } = await connect("vertex");
    await Promise.all([ask(endpoint, "gemini-3-pro"), ask(endpoint, "claude-opus-4-8")]);
    host.token = "another";
    expect(await testProvider(endpoint, "gemini-3-pro")).toMatchObject({ works: true });
    expect(host.requests.filter(({ path }) => path === "/token")).toHaveLength(2);
    expect(host.requests.at(-1).path).toContain("/v1/projects/made-up-project/locations/global/publishers/");
  });

  test.each([
    [
      { client_email: "deleted@example.com" },
      "The token URL of Host gave no token (HTTP 400: invalid_grant).",
    ],
    [{ private_key: "-----BEGIN PRIVATE KEY-----\nAAAA" }, "The private key of Host cannot be read."],
  ])("a service account with %o pauses the work", async (changes, reason) => {
    const { endpoint } = await connect("vertex", { key: (url) => serviceAccountKey(url, changes) });
    expect((await ask(endpoint, "gemini-3-pro")).pauseReason).toContain(reason);
  });

  test.each([
    ["https://aiplatform.googleapis.com/v1", "", "own/locations/global"],
    ["https://europe-west4-aiplatform.googleapis.com/v1", "", "own/locations/europe-west4"],
    ["https://aiplatform.eu.rep.googleapis.com/v1", "/projects/other", "other/locations/eu"],
    ["https://gateway.example/v1", "/projects/other/locations/us-east5", "other/locations/us-east5"],
  ])("%s%s leads to its project and location", (root, given, place) => {
    expect(withProject(`${root}${given}/publishers/google`, { project_id: "own" })).toBe(
      `${root}/projects/${place}/publishers/google`,
    );
  });

  test.each([
    ["bedrock", AWS_KEYS.id, "both the access key id and the secret"],
    ["bedrock", `:${AWS_KEYS.secret}`, "both the access key id and the secret"],
    ["vertex", serviceAccountKey("https://example.com").slice(0, 400), "whole JSON key file"],
    ["vertex", serviceAccountKey("https://example.com", { type: "external_account" }), "whole JSON key file"],
  ])("%s refuses a key that is not whole, or of another type (%#)", (kind, apiKey, message) => {
    const { error } = connectionSettings.safeParse({
      name: "Host",
      kind,
      baseUrl: "https://example.com",
      apiKey,
    });
    expect(error.issues).toMatchObject([{ path: ["apiKey"], message: expect.stringContaining(message) }]);
  });

  test.each([
    ["bedrock", CLAUDE_ON_BEDROCK, () => Object.values(AWS_KEYS)],
    [
      "vertex",
      "claude-opus-4-8",
      ({ url, token }) => {
        const key = JSON.parse(serviceAccountKey(url));
        return [
          token,
          key.private_key_id,
          ...key.private_key.split("\n").filter(({ length }) => length === 64),
        ];
      },
    ],
  ])(
    "no part of %s's secret is in a preview, a trace or a reply that quotes it",
    async (kind, model, partsOf) => {
      const { host, endpoint } = await connect(kind);
      const preview = await previewCall(createModel({}, model, endpoint)({ prompt: "Hello" }));
      expect([preview.headers.authorization, host.requests]).toEqual(["[key]", []]);

      const made = await ask(endpoint, model);
      expect(preview.url).toBe(host.url + host.requests.at(-1).path);
      const quoted = withoutSecrets(`${endpoint.apiKey} ${partsOf(host).join(" ")}`, secretsOf(endpoint));
      for (const part of partsOf(host)) expect(JSON.stringify([preview, made, quoted])).not.toContain(part);
    },
  );
});

test("Opus 4.5 with no room to think is sent its effort alone", async () => {
  const { host, endpoint } = await connect("anthropic");
  await ask(endpoint, "claude-opus-4-5", { reasoningEffort: "low", maxOutputTokens: 1000 });
  const { thinking, max_tokens, output_config } = JSON.parse(host.requests.at(-1).raw);
  expect([thinking, max_tokens, output_config]).toEqual([undefined, 1000, { effort: "low" }]);
});

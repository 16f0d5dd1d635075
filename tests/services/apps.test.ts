import { expect, onTestFinished, test } from "vitest";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { testConnection } from "@/lib/services/connections/test-connection";
import { echoCases } from "../support/files";
import { givenAdmin, givenExperiment, givenProvider } from "../support/given";
import { startProvider } from "../support/provider";

const SSE = { "content-type": "text/event-stream" };
const events = (...list) =>
  list.map((data) => `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);

const givenApp = (answer, agent, rest) =>
  givenExperiment({ answer, agent, ...rest, connection: { kind: "http", ...rest?.connection } });

test("a stream gives its text, context, tool calls and priced usage, and one that is cut fails", async () => {
  const whole = events(
    { sources: ["A passage"], calls: [{ function: { name: "search", arguments: '{"q": "x"}' } }] },
    { delta: "q" },
    { delta: "0", usage: { in: 100, out: 20 } },
    "[DONE]",
  );
  const replies = {
    q0: { chunks: whole },
    q1: { chunks: whole.slice(0, 3) },
    q2: { chunks: whole.slice(0, 2), hangUp: true },
  };
  const { settled, attempts } = await givenApp(
    ({ body }) => ({ headers: SSE, ...replies[body.question] }),
    {
      output: "delta",
      context: "sources",
      toolCalls: "calls",
      usage: { input: "usage.in", output: "usage.out" },
      priceAs: "small",
    },
    { evaluator: { kind: "assertion", check: "toolCalled", value: "search" } },
  );

  await settled();
  expect(await attempts()).toMatchObject([
    {
      output: { text: "q0" },
      context: { text: expect.stringContaining("A passage") },
      costUsd: 0.0003,
      scores: [{ cell: 1 }],
    },
    { output: null, errorCode: "stream_cut", costUsd: 0.0003 },
    { output: null, errorCode: "connection_lost" },
  ]);
});

test("a conversation sends back the session id that the app gave", async () => {
  const { provider, settled } = await givenApp(
    () => ({
      headers: { "content-type": "application/x-ndjson" },
      chunks: ['{"text": "Hi", "id": 9007199254740993}\n', '{"done": true}\n'],
    }),
    { body: { message: "{{turn}}", session: "{{sessionId}}" }, output: "text", session: "id" },
    { cases: [{ id: "c0", turns: ["One", "Two"], expected: "Hi" }] },
  );

  expect((await settled()).status).toBe("finished");
  expect(provider.requests.map(({ raw }) => raw)).toEqual([
    '{"message":"One","session":null}',
    '{"message":"Two","session":9007199254740993}',
  ]);
});

async function givenTokenServer(answer) {
  const server = await startProvider(
    answer ?? (() => ({ body: { access_token: `token-${server.requests.length}`, expires_in: 3600 } })),
  );
  onTestFinished(server.close);
  return {
    server,
    oauth: {
      tokenUrl: `${server.url}/token`,
      clientId: "assay app",
      clientSecret: "s3cret:value",
      scope: "chat",
    },
  };
}

test("OAuth fetches one token for many calls, and another when it is revoked", async () => {
  const { server, oauth } = await givenTokenServer();
  let calls = 0;
  const { settled } = await givenApp(
    ({ headers, body }) =>
      ++calls > 10 && headers.authorization === "Bearer token-1" ? { status: 401, body: "" } : body.question,
    {},
    { cases: echoCases(30), connection: { apiKey: undefined, oauth } },
  );

  expect((await settled()).status).toBe("finished");
  expect(server.requests).toHaveLength(2);
  expect(server.requests[0]).toMatchObject({
    headers: { authorization: `Basic ${btoa("assay%20app:s3cret%3Avalue")}` },
    body: { grant_type: "client_credentials", scope: "chat" },
  });
});

test("a provider gets the token in place of a key, and a token is renewed before it expires", async () => {
  const { server, oauth } = await givenTokenServer(() => ({
    body: { access_token: "short-lived", expires_in: 0 },
  }));
  const connection = { kind: "azure", apiKey: undefined, oauth: { ...oauth, credentialsIn: "body" } };
  const { provider, settled } = await givenExperiment({ connection, concurrency: 1 });

  expect((await settled()).status).toBe("finished");
  expect(server.requests.length).toBeGreaterThanOrEqual(3);
  expect(server.requests[0].body).toMatchObject({ client_id: "assay app", client_secret: "s3cret:value" });
  expect(provider.requests[0].headers.authorization).toBe("Bearer short-lived");
  expect(provider.requests[0].headers).not.toHaveProperty("api-key");
});

test("wrong client credentials pause the experiment before any call", async () => {
  const { oauth } = await givenTokenServer(() => ({ status: 401, body: { error: "invalid_client" } }));
  const { provider, settled } = await givenApp(undefined, {}, { connection: { apiKey: undefined, oauth } });

  expect(await settled()).toMatchObject({
    status: "paused",
    pausedReason: expect.stringContaining("invalid_client"),
    spend: [],
  });
  expect(provider.requests).toEqual([]);
});

test("secret headers and a client secret stay when they are left out, but follow no change of address", async () => {
  const admin = await givenAdmin();
  const { oauth } = await givenTokenServer();
  const app = await givenProvider(admin, undefined, {
    kind: "http",
    apiKey: undefined,
    oauth,
    headers: [{ name: "X-Tenant", value: "tenant-secret" }],
  });
  const kept = {
    ...app.connection,
    connectionId: app.connectionId,
    oauth: { ...oauth, clientSecret: undefined },
    headers: [{ name: "X-Tenant" }],
  };

  await saveConnection(admin, kept);
  await testConnection(admin, kept);
  expect(app.requests).toMatchObject([
    { headers: { "x-tenant": "tenant-secret", authorization: "Bearer token-1" } },
    { headers: expect.not.objectContaining({ "x-tenant": "tenant-secret" }) },
  ]);

  for (const [change, field] of [
    [{ baseUrl: `${app.url}/other` }, "oauth.clientSecret"],
    [{ baseUrl: `${app.url}/other`, oauth }, "headers.0.value"],
    [{ oauth: { ...kept.oauth, tokenUrl: `${app.url}/token` } }, "oauth.clientSecret"],
    [{ headers: [{ name: "X-Other" }] }, "headers.0.value"],
    [{ headers: [{ name: "Host", value: "x" }] }, "headers.0.name"],
  ]) {
    for (const useCase of [saveConnection, testConnection])
      await expect(useCase(admin, { ...kept, ...change })).rejects.toMatchObject({ field });
  }
  expect(app.requests).toHaveLength(2);
});

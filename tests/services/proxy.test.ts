import { expect, test } from "vitest";
import { makeCall } from "@/lib/engine/calls/call";
import { createModel } from "@/lib/engine/calls/model-call";
import { runtime } from "@/lib/platform/runtime";
import { describeProxied, proxyCall } from "@/lib/services/connections/proxy";
import { setCaps } from "@/lib/services/spend/set-caps";
import { API_KEY, givenAdmin, givenProvider } from "../support/given";

test.each(["openai", "azure", "anthropic", "google"])(
  "a call to %s gets the server's key, and costs there what its SDK reads here",
  async (kind) => {
    const admin = await givenAdmin();
    const { connectionId: connection, requests } = await givenProvider(
      admin,
      () => ({ text: "Hi", cached: 4 }),
      { kind },
    );
    const through = async ({ url, headers, body }) =>
      (await proxyCall(admin, { connection, purpose: "generation", url, headers, body })).reply;
    const endpoint = {
      ...(await describeProxied(admin, { connection })),
      id: connection,
      apiKey: "",
      through,
    };

    const { answer, charges } = await makeCall(createModel({}, "small", endpoint)({ prompt: "Hello" }), {
      stop: new AbortController().signal,
    });
    expect([answer.output, charges[0].costUsd > 0]).toEqual(["Hi", true]);
    expect(JSON.stringify(requests[0].headers)).toContain(API_KEY);
    expect(await runtime().db.call.findMany({ where: { teamId: admin.teamId } })).toMatchObject(charges);
  },
);

test("the key goes with nothing but a priced model call of its own connection, under the cap", async () => {
  const admin = await givenAdmin();
  const [provider, other] = [await givenProvider(admin), await givenProvider(admin)];
  const send = ({ url = `${provider.url}/chat/completions`, ...body }) =>
    proxyCall(admin, {
      connection: provider.connectionId,
      purpose: "generation",
      url,
      headers: {},
      body: JSON.stringify({ model: "small", ...body }),
    });

  const paths = ["/files", "/threads/1/messages", "/chat/completions?x=1"];
  for (const call of [
    { url: `${other.url}/chat/completions` },
    ...paths.map((path) => ({ url: provider.url + path })),
    { stream: true },
  ])
    await expect(send(call)).rejects.toMatchObject({ code: "invalid_request" });
  await setCaps(admin, { budgetUsd: 0 });
  await expect(send({ model: "unpriced" })).rejects.toThrow("no price");
  await expect(send({})).rejects.toThrow("used up");
  expect([provider.requests, other.requests]).toEqual([[], []]);
});

test("an answer that quotes the key is neither passed on nor given with the key hidden, as if it were safe", async () => {
  const admin = await givenAdmin();
  const { connectionId: connection, url } = await givenProvider(admin, () => `It is ${API_KEY}`);
  const body = JSON.stringify({ model: "small", messages: [{ role: "user", content: "Key?" }] });
  const call = { connection, purpose: "generation", url: `${url}/chat/completions`, headers: {}, body };

  expect(await proxyCall(admin, call)).toEqual({
    problem: expect.objectContaining({
      kind: "failure",
      message: expect.stringContaining("quotes a secret"),
    }),
  });
});

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { toolCallsOf } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { asProtobuf, hexId, PROTOBUF, sender } from "../support/otlp";
import { signedIn } from "../support/session";
import { useServed } from "../support/use-served";
import { referenceJson, referencePath, referenceRecords } from "./data";

const served = useServed();
let send;

beforeAll(async () => {
  const models = [{ name: "gpt-4o-mini", inputPrice: 1, outputPrice: 2 }];
  await served.api("POST", "/connections", {
    name: "Prices",
    kind: "openai",
    baseUrl: served.provider.url,
    models,
  });
  send = sender(served.url, (await served.api("POST", "/ingest-keys", { name: "App" })).key);
});

const KEYS = {
  traces: ["resourceSpans", "scopeSpans", "spans"],
  logs: ["resourceLogs", "scopeLogs", "logRecords"],
};

/** A capture's requests, as `[route, body]`, under a new trace id so that each way of sending starts afresh. */
function requestsOf(name, { traceId, logFiles }, extension, newId) {
  const encoding = extension === "pb" ? "hex" : "utf8";
  const files = [["traces", name], ...(logFiles ? [["logs", `${name}.logs`]] : [])];
  return files.map(([route, file]) => {
    const text = readFileSync(referencePath(`data/otlp/${file}.${extension}`), encoding).replaceAll(
      traceId,
      newId,
    );
    return [route, extension === "pb" ? Buffer.from(text, "hex") : JSON.parse(text)];
  });
}

/** One request for each span and log record. */
const split = (requests) =>
  requests.flatMap(([route, body]) => {
    const [blocks, scopes, records] = KEYS[route];
    return body[blocks].flatMap((block) =>
      block[scopes].flatMap((scope) =>
        scope[records].map((record) => [
          route,
          { [blocks]: [{ ...block, [scopes]: [{ ...scope, [records]: [record] }] }] },
        ]),
      ),
    );
  });

/** The same requests, each with its records in the opposite order. */
const reversed = (requests) =>
  requests.toReversed().map(([route]) => {
    const [blocks] = KEYS[route];
    const singles = split(requests).filter(([other]) => other === route);
    return [route, { [blocks]: singles.reverse().flatMap(([, body]) => body[blocks]) }];
  });

const each = (change) => (requests) => requests.map(([route, body]) => [route, change(body)]);

const GZIP = { "content-encoding": "gzip" };

/** The capture's encoding, what is done to its requests, and their headers. */
const WAYS = {
  protobuf: ["pb", (requests) => requests, PROTOBUF],
  JSON: ["json", (requests) => requests],
  "gzipped protobuf": ["pb", each(gzipSync), { ...PROTOBUF, ...GZIP }],
  "gzipped JSON": ["json", each((body) => gzipSync(JSON.stringify(body))), GZIP],
  "protobuf, twice": ["pb", (requests) => [...requests, ...requests], PROTOBUF],
  split: ["json", split],
  reversed: ["json", reversed],
  "split and reversed": ["json", (requests) => split(requests).reverse()],
  "split as protobuf": ["json", (requests) => each((body) => asProtobuf(body))(split(requests)), PROTOBUF],
  "split, and then whole": ["json", (requests) => [...split(requests), ...requests]],
};

describe.each(Object.entries(referenceJson("data/otlp/expected.json")))(
  "the capture %s",
  (name, expected) => {
    const { tokensInFile, inputTokens, outputTokens } = expected;

    test.each(Object.entries(WAYS))(
      "gives its figures when sent as %s",
      async (_, [extension, change, headers]) => {
        const id = hexId(16);
        for (const [route, body] of change(requestsOf(name, expected, extension, id)))
          expect((await send(route, body, headers)).status).toBe(200);
        const trace = await served.api("GET", `/traces/${id}`);

        expect(trace).toMatchObject({
          ...{
            input: expected.question,
            output: expected.finalAnswer,
            name: expected.rootSpan,
            spanCount: expected.spanCount,
          },
          ...{
            sessionId: expected.sessionId,
            userId: expected.userId,
            tools: expected.toolNames,
            service: "support-bot",
          },
          ...(tokensInFile
            ? {
                inputTokens,
                outputTokens,
                costUsd: expect.closeTo((inputTokens + 2 * outputTokens) / 1e6, 12),
              }
            : { inputTokens: null, outputTokens: null, costUsd: null }),
        });
        expect(trace.spans).toHaveLength(expected.spanCount);
        expect(trace.spans.filter(({ parentId }) => !parentId)).toMatchObject([{ name: expected.rootSpan }]);
        expect(trace.context.map(({ id }) => id)).toEqual(expected.documentIds);

        const spans = spansOf(trace.trace);
        const calls = spans.filter(({ kind }) => kind === "model");
        expect(calls.map(({ model }) => model)).toEqual(
          Array(expected.llmCalls).fill(expected.responseModel),
        );
        expect(calls[1].input.slice(-3).map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
        expect(toolCallsOf(spans)).toMatchObject([
          { name: "lookup_order", arguments: { orderId: "A-1042" }, result: { daysAgo: 12 } },
        ]);

        // These captures have no counts of cached or reasoning tokens.
        const isDetailed = !["traceloop", "otel-genai-events", "openinference-long"].includes(name);
        const { cachedTokens, reasoningTokens } = calls[1].usage;
        expect([cachedTokens, reasoningTokens]).toEqual(
          isDetailed ? [expected.cachedInputTokens, expected.reasoningTokens] : [undefined, undefined],
        );
      },
    );
  },
);

test("τ-bench's conversations import once, as 200 traces with 1,164 tool results and the recorded calls and answers", async () => {
  const request = await signedIn(served.url, served.teamId);
  const file = new File(
    [readFileSync(referencePath("data/tau-bench-airline/conversations.jsonl"))],
    "conversations.jsonl",
  );
  const { data: first } = await request("importTraces", {}, file);
  expect(first).toMatchObject({ added: 200, known: 0, refusals: [] });
  expect((await request("importTraces", {}, file)).data).toEqual({ ...first, added: 0, known: 200 });

  const rows = [];
  for (let cursor = ""; cursor !== null;) {
    const query = `importId=${first.importId}&limit=100${cursor && `&cursor=${cursor}`}`;
    const headers = { authorization: `Bearer ${served.token}` };
    const page = await (await fetch(`${served.url}/management/v1/traces?${query}`, { headers })).json();
    rows.push(...page.data);
    cursor = page.nextCursor;
  }
  expect(rows).toHaveLength(200);

  const recorded = new Map(
    referenceRecords("data/tau-bench-airline/outputs.jsonl").map((row) => [
      `${row.id}-${row.repetition}`,
      row,
    ]),
  );
  let results = 0;
  for (const { id, name } of rows) {
    const { output, trace, scores } = await served.api("GET", `/traces/${id}`);
    const calls = toolCallsOf(spansOf(trace));
    const attempt = recorded.get(name);
    expect(output).toBe(attempt.output);
    expect(calls.map(({ name, arguments: given }) => ({ name, arguments: given }))).toEqual(
      attempt.toolCalls,
    );
    expect(scores).toMatchObject([{ name: "solved", value: attempt.reward }]);
    results += calls.filter(({ result }) => result !== undefined).length;
  }
  expect(results).toBe(1164);
});

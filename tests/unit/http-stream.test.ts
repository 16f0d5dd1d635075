import fc from "fast-check";
import { expect, test } from "vitest";
import { readAppReply } from "@/lib/engine/agents/http-reply";
import { SEEDED } from "../support/random";

const ENDPOINT = { kind: "http", apiKey: "sk-0123456789abcdef" };

function read(text, config) {
  const { answer } = readAppReply({ status: 200, headers: {}, text }, { stream: "sse", ...config }, ENDPOINT);
  return answer.failure?.code ?? answer.output;
}

test.each([
  ["data: Hel\n\ndata: lo \n\ndata: 42\n\ndata: [DONE]\n\n", {}, "Hello 42"],
  [
    "data: I am\r\n\r\n: ping\r\n\r\nevent: ping\r\ndata: x\r\n\r\ndata:  \r\n\r\ndata: done\r\n\r\ndata: [DONE]",
    {},
    "I am done",
  ],
  ["data: one\ndata: two\n\nevent: done\ndata:\n\n", {}, "one\ntwo"],
  [
    'data: {"t": "a"}\n\ndata: {"t": null}\n\nevent: message_stop\ndata: {}\n\n',
    { output: "t", streamEnd: "message_stop" },
    "a",
  ],
  [
    'data: {"t": "a", "end": {"why": null}}\n\ndata: {"t": "b", "end": {"why": "stop"}}\n\n',
    { output: "t", streamEnd: "end.why" },
    "ab",
  ],
  ['data: {"t": {"total": 3}}\n\ndata: [DONE]\n\n', { output: "t" }, { total: 3 }],
  ["data: a\n\ndata: b\n\n", { streamEnd: false }, "ab"],
  ["data: a\n\ndata: b", { streamEnd: false }, "stream_cut"],
  ["data: a\n\ndata: b\n\n", {}, "stream_cut"],
  ["", {}, "stream_cut"],
  [
    'data: {"t": "Hel"}\n\ndata: {"t": "lo"}\n\ndata: {"type": "done", "t": "Hello"}\n\n',
    { output: "t" },
    "Hello",
  ],
  ["data: [DONE]\n\n", {}, "no_output"],
  ["data: a\n\nevent: error\ndata: Overloaded\n\ndata: [DONE]\n\n", {}, "provider_error"],
  ['data: {"t": "a"}\n\ndata: {"t": "b\n\ndata: [DONE]\n\n', { output: "t" }, "unreadable_reply"],
  ['{"t": "a", "done": false}\r\n\r\n{"t": "b", "done": true}', { stream: "ndjson", output: "t" }, "ab"],
  ['{"t": "a"}\n{"t": "b', { stream: "ndjson", output: "t", streamEnd: false }, "stream_cut"],
  ['{"t": "a"}\noops\n{"done": true}\n', { stream: "ndjson", output: "t" }, "unreadable_reply"],
  ['{"t": "a"}\n{"error": "No memory"}\n', { stream: "ndjson", output: "t" }, "provider_error"],
])("%j with %j gives %j", (text, config, result) => {
  expect(read(text, config)).toEqual(result);
});

test("any pieces are joined as they were sent, and no stream that is cut short gives an output", () => {
  const layouts = { sse: (line) => `data: ${line}\n\n`, ndjson: (line) => `${line}\n` };
  const pieces = fc.array(
    fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("[DONE]", "done", "\n\n")),
    { minLength: 1 },
  );

  fc.assert(
    fc.property(pieces, fc.constantFrom("sse", "ndjson"), fc.nat(), (texts, stream, cut) => {
      const text = [...texts.map((t) => JSON.stringify({ t })), '{"done":true}']
        .map(layouts[stream])
        .join("");
      expect(read(text, { stream, output: "t" })).toBe(texts.join(""));
      expect(read(text.slice(0, cut % text.trimEnd().length), { stream, output: "t" })).toBe("stream_cut");
    }),
    SEEDED,
  );
});

test("OpenAI's stream gives whole tool calls, and the usage that follows its last choice", () => {
  const call = (index, part) => ({ choices: [{ delta: { tool_calls: [{ index, function: part }] } }] });
  const events = [
    call(0, { name: "read", arguments: "" }),
    call(0, { arguments: '{"path":' }),
    call(1, { name: "list", arguments: "{}" }),
    call(0, { arguments: '"a"}' }),
    { choices: [{ delta: { content: "Hi" }, finish_reason: "stop" }] },
    { choices: [], usage: { prompt_tokens: 9, completion_tokens: 2 } },
  ];
  const config = {
    ...{ stream: "sse", output: "choices[0].delta.content", toolCalls: "choices[0].delta.tool_calls" },
    streamEnd: "choices[0].finish_reason",
    usage: { input: "usage.prompt_tokens", output: "usage.completion_tokens" },
  };
  const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

  expect(readAppReply({ status: 200, headers: {}, text }, config, ENDPOINT)).toMatchObject({
    answer: { output: "Hi" },
    usage: { inputTokens: 9, outputTokens: 2 },
    toolReport: { calls: [{ name: "read", arguments: { path: "a" } }, { name: "list" }] },
  });
});

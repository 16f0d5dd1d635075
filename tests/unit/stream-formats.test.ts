import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAppReply } from "@/lib/engine/agents/http-reply";
import { SEEDED } from "../support/random";
import { outcomeOfReply } from "../support/spans";

const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

function read(text, config = {}) {
  const reply = { status: 200, headers: { "content-type": "text/event-stream" }, text };
  return readAppReply(reply, config, { kind: "http", apiKey: "" });
}

const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const block = (index, delta) => ({ type: "content_block_delta", index, delta });

/** Each reasons, calls a tool, reads its result, and gives the texts. `ends` has its last events, by how it ends. */
const FORMATS = {
  "the AI SDK's UI stream": {
    path: "delta",
    events: (texts) => [
      { type: "start" },
      { type: "reasoning-delta", id: "r", delta: "Maybe 42." },
      { type: "tool-input-delta", toolCallId: "a", inputTextDelta: '{"order":7}', delta: '{"order":7}' },
      { type: "tool-input-available", toolCallId: "a", toolName: "track", input: { order: 7 } },
      { type: "tool-output-available", toolCallId: "a", output: "lost" },
      ...texts.map((delta) => ({ type: "text-delta", id: "t", delta })),
    ],
    ends: {
      whole: [{ type: "finish", finishReason: "stop" }],
      limit: [{ type: "finish", finishReason: "length" }],
      failed: [{ type: "abort" }],
    },
  },
  "OpenAI's Responses": {
    path: "delta",
    tokens: 30,
    events: (texts) => [
      { type: "response.created" },
      { type: "response.reasoning_summary_text.delta", delta: "Maybe 42." },
      { type: "response.function_call_arguments.delta", delta: '{"order":7}' },
      ...[
        { type: "function_call", id: "fc", call_id: "a", name: "track", arguments: '{"order":7}' },
        { type: "function_call_output", call_id: "a", output: "lost" },
      ].map((item) => ({ type: "response.output_item.done", item })),
      ...texts.map((delta) => ({ type: "response.output_text.delta", delta })),
      { type: "response.output_text.done", text: texts.join("") },
    ],
    ends: {
      whole: [{ type: "response.completed", response: { usage: { input_tokens: 10, output_tokens: 30 } } }],
      limit: [
        { type: "response.incomplete", response: { incomplete_details: { reason: "max_output_tokens" } } },
      ],
      failed: [{ type: "response.failed", response: { error: { message: "Down" } } }],
    },
  },
  "OpenAI's chat": {
    path: "choices[0].delta.content",
    tokens: 30,
    events: (texts) => [
      chunk({ reasoning_content: "Maybe 42." }),
      chunk({ tool_calls: [{ index: 0, id: "a", function: { name: "track", arguments: '{"order"' } }] }),
      chunk({ tool_calls: [{ index: 0, function: { arguments: ":7}" } }] }),
      chunk({ role: "tool", tool_call_id: "a", content: "lost" }),
      ...texts.map((content) => chunk({ content })),
    ],
    ends: {
      whole: [{ ...chunk({}, "stop"), usage: { prompt_tokens: 10, completion_tokens: 9, total_tokens: 40 } }],
      limit: [chunk({}, "length")],
      failed: [chunk({}, "error")],
    },
  },
  Anthropic: {
    path: "delta.text",
    tokens: 30,
    events: (texts) => [
      { type: "message_start", message: { usage: { input_tokens: 10, output_tokens: 1 } } },
      block(0, { type: "thinking_delta", thinking: "Maybe 42." }),
      ...[
        { type: "mcp_tool_use", id: "a", name: "track", input: {} },
        { type: "mcp_tool_result", tool_use_id: "a", content: [{ type: "text", text: "lost" }] },
      ].map((content_block, index) => ({ type: "content_block_start", index: index + 1, content_block })),
      block(1, { type: "input_json_delta", partial_json: '{"order":7}' }),
      ...texts.map((text) => block(3, { type: "text_delta", text })),
    ],
    ends: Object.fromEntries(
      Object.entries({ whole: "end_turn", limit: "max_tokens", failed: "pause_turn" }).map(
        ([end, reason]) => [
          end,
          [
            { type: "message_delta", delta: { stop_reason: reason }, usage: { output_tokens: 30 } },
            { type: "message_stop" },
          ],
        ],
      ),
    ),
  },
};

describe.each(Object.entries(FORMATS))("%s", (_, { path, tokens = null, events, ends }) => {
  const streamOf = (texts, end = "whole") => sse([...events(texts), ...ends[end]]);

  test.each([undefined, path])("gives only its text as the output, with the output field %s", (output) => {
    const reply = read(streamOf(["4", "1"]), { output });
    const { answer, span, usage } = reply;

    expect(answer.output).toBe("41");
    expect(span.output[0].parts).toContainEqual({ type: "reasoning", text: "Maybe 42." });
    expect(outcomeOfReply(reply).toolCalls).toEqual([
      { name: "track", arguments: { order: 7 }, result: "lost" },
    ]);
    expect(usage.outputTokens).toBe(tokens);
  });

  test("says how it ended", () => {
    expect(read(streamOf(["4"], "limit")).answer).toMatchObject({ output: "4", truncated: true });
    expect(read(streamOf([], "limit")).answer.failure.code).toBe("reasoning_exhausted");
    expect(read(`${streamOf(["4"], "failed")}data: [DONE]\n\n`).answer.failure.code).toBe("provider_error");
  });

  test("joins any pieces, and gives no output when it is cut short", () => {
    const pieces = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
    fc.assert(
      fc.property(pieces, fc.nat(), (texts, cut) => {
        const text = streamOf(texts);
        expect(read(text).answer.output).toBe(texts.join(""));
        expect(read(text.slice(0, cut % text.trimEnd().length)).answer.failure.code).toBe("stream_cut");
      }),
      SEEDED,
    );
  });
});

test("the AI SDK's earlier stream of lines is read as its later one", () => {
  const lines = [
    'f:{"messageId":"m"}',
    'g:"Maybe 42."',
    '9:{"toolCallId":"a","toolName":"track","args":{"order":7}}',
    'a:{"toolCallId":"a","result":"lost"}',
    '0:"41"',
    'd:{"finishReason":"stop"}',
  ];
  const readLines = (some) =>
    readAppReply(
      { status: 200, headers: { "x-vercel-ai-data-stream": "v1" }, text: some.join("\n") },
      {},
      { kind: "http" },
    );
  const reply = readLines(lines);

  expect(outcomeOfReply(reply)).toMatchObject({ output: "41", toolResults: ["lost"] });
  expect(readLines(lines.slice(0, -1)).answer.failure.code).toBe("stream_cut");
});

test("an app's own events of reasoning and tools are no part of the output", () => {
  const events = [
    'event: thinking\ndata: {"delta": "Maybe 42."}\n\n',
    sse([{ type: "tool_args", delta: "{}" }, { type: "token", delta: "41" }, { type: "done" }]),
  ];
  expect(read(events.join(""), { output: "delta" }).answer.output).toBe("41");
});

test("JSON events of an unknown format are not joined into an output", () => {
  const { answer } = read(`${sse([{ t: "4" }, { t: "1" }])}data: [DONE]\n\n`);
  expect(answer.failure.message).toContain("Name the output field.");
});

test("a stream of plain text does not pass for one that called no tool", () => {
  const reply = read("data: 41\n\ndata: [DONE]\n\n", { stream: "sse" });
  expect(outcomeOfReply(reply)).toMatchObject({ output: "41", toolCalls: undefined });
});

test.each([
  [[{ type: "text-delta", delta: "half" }], undefined, "stream_cut"],
  [[chunk({ content: "half" }), { object: "error", message: "Boom." }], undefined, "provider_error"],
  [[{ delta: "half" }, { type: "RUN_ERROR" }], "delta", "provider_error"],
])("%j is no answer, though [DONE] follows it", (events, output, code) => {
  expect(read(`${sse(events)}data: [DONE]\n\n`, { output }).answer.failure.code).toBe(code);
});

test("a chat stream's parts of reasoning are no part of its output", () => {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: "Maybe 42." }] };
  const { answer, span } = read(
    sse([chunk({ content: [thinking, { type: "text", text: "4" }] }), chunk({ content: "1" }, "stop")]),
  );
  expect([answer.output, span.output[0].parts[0].text]).toEqual(["41", "Maybe 42."]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Tracer } from "@/lib/core/trace/spans";
import { toolCallsIn } from "@/lib/core/trace/tool-call";
import { addToolCalls, toolCallsOf } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { upgradeTrace } from "@/lib/core/trace/upgrade";
import { SEEDED } from "../support/random";

const resultsOf = (calls) => calls.map(({ name, result }) => `${name}: ${result}`);

const openAi = (id, name) => ({ id, type: "function", function: { name, arguments: "{}" } });

test.each([
  [
    "results on the calls",
    [
      { name: "a", result: "1" },
      { toolName: "b", input: {}, output: "2" },
    ],
  ],
  [
    "OpenAI's messages",
    [
      { role: "user", content: "Where is it?" },
      { role: "assistant", content: null, tool_calls: [openAi("x", "a"), openAi("y", "b")] },
      { role: "tool", tool_call_id: "y", name: "b", content: "2" },
      { role: "tool", tool_call_id: "x", content: "1" },
      { role: "assistant", content: "Here." },
    ],
  ],
  [
    "Anthropic's messages",
    [
      { role: "assistant", content: [{ type: "tool_use", id: "x", name: "a", input: {} }] },
      {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: "x", content: [{ type: "text", text: "1" }] }],
      },
      { type: "tool_use", id: "y", name: "b", input: {} },
      { type: "tool_result", tool_use_id: "y", content: "2" },
    ],
  ],
  [
    "the items of OpenAI's Responses",
    [
      { type: "function_call", id: "fc1", call_id: "x", name: "a", arguments: "{}" },
      { type: "function_call", id: "fc2", call_id: "y", name: "b", arguments: "{}" },
      { type: "function_call_output", call_id: "y", output: "2" },
      { type: "function_call_output", call_id: "x", output: "1" },
    ],
  ],
  ["results with no ids", ["a", "b", { role: "tool", content: "1" }, { role: "tool", content: "2" }]],
  [
    "one id in two turns",
    [
      { id: "x", name: "a" },
      { id: "x", name: "a", result: "1" },
      { id: "x", name: "b", result: "2" },
    ],
  ],
])("each result finds its call among %s", (_, list) => {
  expect(resultsOf(toolCallsIn(list))).toEqual(["a: 1", "b: 2"]);
});

const call = (title, callId) => ({ kind: "tool_call", title, detail: "{}", callId });
const result = (detail, callId) => ({ kind: "tool_result", title: "Result", detail, callId });

test.each([
  ["ids", [call("a", "x"), call("b", "y"), result("2", "y"), result("1", "x")], ["a: 1", "b: 2"]],
  ["parallel calls", [call("a"), call("b"), result("1"), result("2")], ["a: 1", "b: 2"]],
  ["a call that gets no result", [call("a"), call("b"), result("2")], ["a: undefined", "b: 2"]],
  [
    "a subagent",
    [call("Task"), call("a"), result("1"), call("b"), result("2"), result("3")],
    ["Task: 3", "a: 1", "b: 2"],
  ],
  ["a blocked call", [call("a"), { kind: "tool_blocked", title: "Blocked a", detail: "No" }], ["a: No"]],
])("a released trace with %s gives each call its own result", (_, trace, expected) => {
  expect(resultsOf(toolCallsOf(spansOf(upgradeTrace(trace))))).toEqual(expected);
});

test("any calls come back from a trace with the results that they had", () => {
  const text = fc.string().map((given) => `=${given}`);
  const calls = fc.array(
    fc.record({ name: text, arguments: text, result: fc.option(text, { nil: undefined }) }),
  );
  fc.assert(
    fc.property(calls, (given) => {
      const tracer = new Tracer();
      addToolCalls(tracer, { calls: given });
      expect(toolCallsOf(tracer.spans)).toEqual(given);
    }),
    SEEDED,
  );
});

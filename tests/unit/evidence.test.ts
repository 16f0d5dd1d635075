import { expect, test } from "vitest";
import { evidenceOf } from "@/lib/core/review/evidence";

test("an output is shown as what it is", () => {
  const chat = [
    {
      role: "assistant",
      content: null,
      tool_calls: [{ function: { name: "search", arguments: '{"q":1}' } }],
    },
    {
      role: "assistant",
      content: [
        { type: "text", text: "Found" },
        { type: "tool_use", name: "open", input: {} },
      ],
    },
  ];
  expect(evidenceOf(JSON.stringify({ messages: chat })).turns).toEqual([
    { role: "assistant", text: "", toolCalls: [{ name: "search", arguments: '{\n  "q": 1\n}' }] },
    { role: "assistant", text: "Found", toolCalls: [{ name: "open", arguments: "{}" }] },
  ]);
  expect(
    ["[see 1] below", "42", '{"a": 1}', { role: "admin" }, []].map((value) => evidenceOf(value).view),
  ).toEqual(["text", "text", "json", "json", "json"]);
});

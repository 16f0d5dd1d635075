import { expect, test } from "vitest";
import { readAppReply } from "@/lib/engine/agents/http-reply";
import { resultOf } from "../support/grade";
import { outcomeOfReply } from "../support/spans";

function outcomeFor(fields) {
  const reply = { status: 200, headers: {}, text: JSON.stringify({ text: "Done.", ...fields }) };
  return outcomeOfReply(
    readAppReply(reply, { output: "text", toolCalls: "steps" }, { kind: "http", apiKey: "" }),
  );
}

const [name, args] = ["refund", { order: 7 }];
const said = (parts) => ({ role: "assistant", parts });

test.each(
  Object.entries({
    "LangChain's steps": [{ tool: name, tool_input: args, result: "ok" }],
    "LangChain's messages": [
      { type: "human", content: "Hi." },
      { type: "ai", name: "agent", content: "", tool_calls: [{ name, args, id: "1", type: "tool_call" }] },
      { type: "tool", name, tool_call_id: "1", content: "ok" },
    ],
    Google: [
      said([{ functionCall: { name, args } }]),
      said([{ functionResponse: { name, response: "ok" } }]),
    ],
    Bedrock: [
      { role: "assistant", content: [{ text: "So." }, { toolUse: { toolUseId: "1", name, input: args } }] },
      { role: "user", content: [{ toolResult: { toolUseId: "1", content: "ok" } }] },
    ],
    "the AI SDK's parts": [
      said([
        { type: "step-start" },
        { type: "tool-refund", state: "output-available", input: args, output: "ok" },
      ]),
    ],
    "the AI SDK's invocations": [
      {
        ...said([
          {
            type: "tool-invocation",
            toolInvocation: { toolCallId: "1", toolName: name, args, result: "ok" },
          },
        ]),
        toolInvocations: [{ toolCallId: "1", toolName: name, args, result: "ok" }],
      },
    ],
    "Anthropic's MCP tools": [
      said([
        { type: "mcp_tool_use", id: "1", name, input: args },
        { type: "mcp_tool_result", tool_use_id: "1", content: "ok" },
      ]),
    ],
    "OpenAI's functions": [
      { role: "assistant", function_call: { name, arguments: JSON.stringify(args) } },
      { role: "function", name, content: "ok" },
    ],
  }),
)("calls are read as %s has them", (_, steps) => {
  expect(outcomeFor({ steps }).toolCalls).toEqual([{ name, arguments: args, result: "ok" }]);
});

test.each([
  [{ steps: [{ action: name }] }, "errored"],
  [{ steps: [said([{ type: "web_search_call" }])] }, "errored"],
  [{ tools: [{ name }] }, "errored"],
  [{ tools: [{ name, description: "On offer." }] }, "pass"],
  [{ steps: [], tools: [{ name }] }, "pass"],
  [{}, "pass"],
])("that %j does not call the tool: %s", (fields, result) => {
  expect(resultOf({ check: "toolCalled", value: name, not: true }, outcomeFor(fields))).toBe(result);
});

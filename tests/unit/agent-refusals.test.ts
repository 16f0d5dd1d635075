import { expect, test } from "vitest";
import { eventStream } from "@/lib/suite/agents/event-streams";

// The events are those that Claude Code and Codex print in tests/agents.

function refusalAfter(format, events) {
  const stream = eventStream(format, () => {});
  for (const event of events) stream.add(`${JSON.stringify(event)}\n`);
  return stream.state.refusal;
}

const claudeSays = (text, more) => ({
  type: "assistant",
  message: { content: [{ type: "text", text }] },
  ...more,
});
const retry = (error) => ({ type: "system", subtype: "api_retry", attempt: 1, error });
const turnFailed = (message) => ({ type: "turn.failed", error: { message } });

test.each([
  ["rate_limit", 429, "API Error: Request rejected (429)"],
  ["server_error", 529, "API Error: 529 Overloaded."],
  ["billing_error", 400, "Credit balance is too low"],
])("Claude Code's %s with status %i is a refusal", (error, status, text) => {
  expect(refusalAfter("claude", [claudeSays(text, { error, api_error_status: status })])).toBe(text);
});

test.each([
  "unexpected status 401 Unauthorized: Incorrect API key provided, url: http://127.0.0.1/v1/responses",
  "Quota exceeded. Check your plan and billing details.",
  "You’ve hit your usage limit. Try again later.",
  "exceeded retry limit, last status: 429 Too Many Requests",
])("Codex's “%s” is a refusal", (message) => {
  expect(refusalAfter("codex", [turnFailed(message)])).toBe(message);
});

test("a program that is still trying again is refused, until it gets an answer", () => {
  expect(refusalAfter("claude", [retry("rate_limit")])).toContain("rate_limit");
  expect(refusalAfter("claude", [retry("rate_limit"), claudeSays("Hello")])).toBeUndefined();

  const reconnecting = { type: "error", message: "Reconnecting... 1/5 (unexpected status 401 Unauthorized)" };
  const answer = { type: "item.completed", item: { type: "agent_message", text: "Hello" } };
  expect(refusalAfter("codex", [reconnecting])).toContain("401");
  expect(refusalAfter("codex", [reconnecting, answer])).toBeUndefined();
});

test("an error of one case is no refusal", () => {
  const tooLong = claudeSays("Prompt is too long", { error: "invalid_request", api_error_status: 400 });
  expect(refusalAfter("claude", [retry("rate_limit"), tooLong])).toBeUndefined();
  expect(refusalAfter("codex", [turnFailed("Your input exceeds the context window.")])).toBeUndefined();
});

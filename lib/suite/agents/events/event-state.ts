import type { Failure } from "@/lib/core/experiment/attempts";
import { newSpan, said, type Span } from "@/lib/core/trace/spans";
import { setToolResult, toolSpan } from "@/lib/core/trace/tool-spans";
import { asText, stringifyJson, type Json } from "@/lib/core/values/json";
import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import type { Charge } from "@/lib/engine/calls/charge";

export type EventUsage = Pick<Charge, "inputTokens" | "outputTokens" | "cachedTokens" | "costUsd">;

/** What has been read of a command's events so far. */
export interface EventState {
  /** In order. A subagent's tools have the call that started it as their parent. */
  spans: { span: Span; parent?: Span }[];
  /** The ids of the turns in the stream. */
  turns: Set<unknown>;
  /** Its tool calls, by their ids. */
  calls: Map<string, Span>;
  /** The skills that a prompt can name, where the program lists them. */
  skills?: string[];
  output?: Json;
  /** What it retrieved. */
  context?: Json;
  /** The output was cut off by the token limit. */
  truncated?: boolean;
  /** Whether the stream has had its last event. */
  isWhole: boolean;
  failure?: Failure;
  /** Set while the provider's last word is a refusal that every other attempt would meet too. */
  refusal?: string;
  usage?: EventUsage;
  /** Set where `usage` is the total of this session, which an earlier run of the program may have begun. */
  usageSession?: string;
}

export type Reader = (event: Json, state: EventState) => void;

export const price = (value: Json | undefined) => (typeof value === "number" && value >= 0 ? value : null);

/** The text of a list of content blocks. A picture's bytes would tell a judge nothing. */
export function textOfBlocks(blocks: Json[]): string {
  return blocks
    .map((block) => (textAt(block, "type") === "image" ? "[image]" : (valueAtPath(block, "text") ?? block)))
    .map((part) => asText(part))
    .join("\n");
}

/** An event tells of work that has just ended, and that began when the last one came. */
function noteWork(state: EventState, span: Span): void {
  const endMs = Date.now();
  state.spans.push({ span: { ...span, startMs: state.spans.at(-1)?.span.endMs ?? endMs, endMs } });
}

export function say(state: EventState, text: string): void {
  noteWork(state, newSpan("model", "Message", { code: "message", output: said("assistant", text) }));
  state.output = text;
}

export function noteReasoning(state: EventState, text: string): void {
  noteWork(state, newSpan("model", "Reasoning", { output: said("assistant", { type: "reasoning", text }) }));
}

export function noteError(state: EventState, error: string): void {
  noteWork(state, newSpan("other", "Error", { status: "failed", error }));
}

export function noteCall(
  state: EventState,
  callId: string,
  name: string,
  given: Json | undefined,
  parentId?: string,
): void {
  const span = { ...toolSpan(name, stringifyJson(given ?? {})), startMs: Date.now() };
  state.spans.push({ span, parent: parentId ? state.calls.get(parentId) : undefined });
  state.calls.set(callId, span);
}

export function noteResult(state: EventState, callId: string, text: string, hasFailed = false): void {
  const call = state.calls.get(callId);
  if (!call) return noteWork(state, newSpan("other", "Result", { output: said("tool", text) }));
  if (call.output.length > 0) return;

  setToolResult(call, text, hasFailed ? "failed" : undefined);
  call.endMs = Date.now();
}

/** The call was asked for and never run. A program may say so before or after it gives the call's result. */
export function noteBlocked(state: EventState, callId: string, reason: string): void {
  const call = state.calls.get(callId);
  if (!call) return;
  noteResult(state, callId, reason || "It was not allowed to run.");
  call.status = "blocked";
}

import type { Failure, TraceStep } from "@/lib/core/experiment/attempts";
import { asText, stringifyJson, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { Charge } from "@/lib/engine/calls/charge";

export type EventUsage = Pick<Charge, "inputTokens" | "outputTokens" | "cachedTokens" | "costUsd">;

/** What has been read of a command's events so far. */
export interface Reading {
  trace: TraceStep[];
  /** Each of its turns, by an id of the stream's. */
  turns: Set<unknown>;
  /** Its tool calls and their results, by their ids. */
  calls: Map<string, { call: TraceStep; result?: TraceStep }>;
  /** The skills that a prompt can name, where the program lists them. */
  skills?: string[];
  output?: Json;
  /** The output was cut off by the token limit. */
  truncated?: boolean;
  /** Whether the stream has had its last event. */
  isWhole: boolean;
  failure?: Failure;
  /** Every other attempt would fail in the same way. */
  isFatal?: boolean;
  usage?: EventUsage;
  /** Set where `usage` is the total of this session, which an earlier run of the program may have begun. */
  usageSession?: string;
}

export type Reader = (event: Json, reading: Reading) => void;

export const textAt = (value: Json, path: string) => asText(valueAtPath(value, path) ?? "");

export const listAt = (value: Json, path: string) => [valueAtPath(value, path) ?? []].flat();

export const price = (value: Json | undefined) => (typeof value === "number" && value >= 0 ? value : null);

/** The text of a list of content blocks. A picture's bytes would tell a judge nothing. */
export function textOfBlocks(blocks: Json[]): string {
  return blocks
    .map((block) => (textAt(block, "type") === "image" ? "[image]" : (valueAtPath(block, "text") ?? block)))
    .map((part) => asText(part))
    .join("\n");
}

export function say(reading: Reading, text: string): void {
  reading.trace.push({ kind: "message", title: "Agent", detail: text });
  reading.output = text;
}

export function noteReasoning({ trace }: Reading, text: string): void {
  trace.push({ kind: "reasoning", title: "Reasoning", detail: text });
}

export function noteError({ trace }: Reading, text: string): void {
  trace.push({ kind: "note", title: "Error", detail: text });
}

export function noteCall(reading: Reading, callId: string, name: string, given: Json | undefined): void {
  const call: TraceStep = { kind: "tool_call", title: name, detail: stringifyJson(given ?? {}), callId };
  reading.trace.push(call);
  reading.calls.set(callId, { call });
}

export function noteResult(reading: Reading, callId: string, text: string, hasFailed = false): void {
  const known = reading.calls.get(callId);
  if (!known) return void reading.trace.push({ kind: "tool_result", title: "Result", detail: text });
  if (known.result) return;

  const title = `${hasFailed ? "Error from" : "Result of"} ${known.call.title}`;
  known.result = { kind: "tool_result", title, detail: text, callId };
  reading.trace.push(known.result);
  if (hasFailed) known.call.failed = true;
}

/** The call was asked for and never run. A program may say so before or after it gives the call's result. */
export function noteBlocked(reading: Reading, callId: string, reason: string): void {
  if (reading.calls.has(callId)) noteResult(reading, callId, reason || "It was not allowed to run.");
  const { call, result } = reading.calls.get(callId) ?? {};
  if (!call || !result) return;

  call.failed = true;
  result.kind = "tool_blocked";
  result.title = `Blocked ${call.title}`;
}

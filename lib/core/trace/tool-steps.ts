import type { TraceStep } from "../experiment/attempts";
import { asText, isJsonObject, tryParseJson, type Json } from "../values/json";
import { namelessCall, toolCallsIn, type ToolCall } from "./tool-call";

// Tool calls and their results, to and from the steps of a trace.

/** Tells an agent that had tools and used none from one whose tools are unknown. */
export const TOOLS_UNUSED: TraceStep = { kind: "tools_unused", title: "No tool was called" };

/** For a reply that was expected to tell of tool calls, and does not in any form that can be read. */
export const TOOLS_UNKNOWN: TraceStep = { kind: "tools_unknown", title: "Its tool calls are not known" };

/** `calls` is undefined where the agent said nothing of tools. */
export function stepsOfToolCalls(calls: ToolCall[] | undefined): TraceStep[] {
  if (calls?.length === 0) return [TOOLS_UNUSED];

  return (calls ?? []).flatMap(({ name, arguments: given, result, failed }): TraceStep[] => {
    const call: TraceStep = {
      kind: "tool_call",
      title: name,
      detail: asText(given, 2),
      ...(failed && { failed }),
    };
    if (result === undefined) return [call];
    const title = `${failed ? "Error from" : "Result of"} ${name}`;
    return [call, { kind: "tool_result", title, detail: asText(result, 2) }];
  });
}

/** Whether a list of calls stands anywhere in it. One of the tools on offer has their descriptions. */
function holdsCalls(value: Json): boolean {
  if (Array.isArray(value)) return value.some(holdsCalls);
  if (!isJsonObject(value)) return false;
  return Object.entries(value).some(([key, item]) => {
    const isList = /tool|call/i.test(key) && Array.isArray(item) && item.some(isJsonObject);
    return isList ? !/"(?:description|parameters|input_schema)":/.test(asText(item)) : holdsCalls(item);
  });
}

/**
 * From what an app or a module has at its `toolCalls` path, and its whole reply. Many leave the field out where they
 * call nothing. But a check must not take calls that it cannot read, or that stand elsewhere, for none.
 */
export function stepsOfReportedCalls(found: Json[] | undefined, reply: Json): TraceStep[] {
  if (!found && holdsCalls(reply)) return [TOOLS_UNKNOWN];

  let isReadable = true;
  const calls = toolCallsIn(found ?? [], (item) => ((isReadable = false), namelessCall(item)));
  return [...stepsOfToolCalls(calls), ...(isReadable ? [] : [TOOLS_UNKNOWN])];
}

/** Only an object or a list is read as JSON, so that a text such as `3.10` stays as it was written. */
function resultOf({ detail = "" }: TraceStep): Json {
  return /^\s*[[{]/.test(detail) ? (tryParseJson(detail) ?? detail) : detail;
}

/** Calls that were made one after the other, and the results without a `callId` that came before the next call. */
interface Round {
  calls: ToolCall[];
  results: Json[];
}

/**
 * Results without an id answer their round's last calls in order, since some calls never get one. Any more answer
 * the calls that were left open, the newest first, as when a subagent ends.
 */
function pairByPosition(rounds: Round[]): void {
  const open: ToolCall[] = [];
  for (const { calls, results } of rounds) {
    const unanswered = calls.filter(({ result }) => result === undefined);
    const answered = unanswered.splice(Math.max(0, unanswered.length - results.length));
    for (const [index, result] of results.entries()) {
      const call = answered[index] ?? open.pop();
      if (call) call.result = result;
    }
    for (const call of unanswered) open.push(call);
  }
}

export function toolCallsOfTrace(trace: TraceStep[]): ToolCall[] {
  const byId = new Map<string | undefined, ToolCall>();
  let round: Round = { calls: [], results: [] };
  const rounds = [round];

  for (const step of trace) {
    const { kind, title, detail = "", failed, callId } = step;
    if (kind === "tool_call") {
      if (round.results.length > 0) rounds.push((round = { calls: [], results: [] }));
      const call = { name: title, arguments: tryParseJson(detail) ?? detail, failed };
      round.calls.push(call);
      if (callId) byId.set(callId, call);
    } else if (kind === "tool_result" || kind === "tool_blocked") {
      const call = byId.get(callId);
      if (call) call.result = resultOf(step);
      else if (!callId) round.results.push(resultOf(step));
      if (call && kind === "tool_blocked") call.blocked = true;
    }
  }
  pairByPosition(rounds);
  return rounds.flatMap(({ calls }) => calls);
}

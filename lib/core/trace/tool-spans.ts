// Tool calls and their results, to and from the spans of a trace.
import { asText, isJsonObject, tryParseDocument, tryParseJson, type Json } from "../values/json";
import { newSpan, partsOf, said, type Span, type Tracer } from "./spans";
import { namelessCall, toolCallsIn, type ToolCall } from "./tool-call";

/** `text` is the call's arguments, as the agent wrote them. */
export function toolSpan(name: string, text: string, callId?: string): Span {
  return newSpan("tool", name, { input: said("assistant", { type: "tool_call", name, text, callId }) });
}

export function setToolResult(span: Span, text: string, status = span.status): void {
  const callId = span.input[0]?.parts[0]?.callId;
  span.output = said("tool", { type: "tool_result", name: span.name, text, callId });
  span.status = status;
}

/** The calls that an agent says it made. */
export interface ToolReport {
  calls: ToolCall[];
  tools?: Span["tools"];
}

export function addToolCalls(tracer: Tracer, { calls, tools }: ToolReport): void {
  if (tools) tracer.open.tools = tools;
  for (const { name, arguments: given, result, failed } of calls) {
    const span = tracer.add({ ...toolSpan(name, asText(given)), status: failed ? "failed" : undefined });
    if (result !== undefined) setToolResult(span, asText(result));
  }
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
export function reportedCalls(found: Json[] | undefined, reply: Json): ToolReport {
  if (!found && holdsCalls(reply)) return { calls: [], tools: "unknown" };

  let isReadable = true;
  const calls = toolCallsIn(found ?? [], (item) => ((isReadable = false), namelessCall(item)));
  return { calls, tools: !isReadable ? "unknown" : calls.length === 0 ? "unused" : undefined };
}

export const structuredOrText = (text: string) => tryParseDocument(text) ?? text;

export function toolCallsOf(spans: Span[]): ToolCall[] {
  const calls = spans.filter(({ kind }) => kind === "tool");
  return calls.map(({ name, input, output, status }) => {
    const text = partsOf(input, "tool_call")[0]?.text ?? "";
    const [result] = partsOf(output, "tool_result");
    return {
      name,
      arguments: tryParseJson(text) ?? text,
      ...(result && { result: structuredOrText(result.text) }),
      ...(status && { failed: true }),
      ...(status === "blocked" && { blocked: true }),
    };
  });
}

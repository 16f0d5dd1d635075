// The telemetry of Vercel's AI SDK up to version 6.
import type { Json } from "../../values/json";
import type { Attributes } from "../received";
import { listIn, structured, textOf } from "../values";
import { countsIfAny, hasPrefix, type Dialect, type Found } from "./dialect";

/** `ai.generateText` and its like wrap one `doGenerate` or `doStream` for each call, and repeat their tokens. */
function kindOf(operation: string): Found["kind"] {
  if (/\.do(Generate|Stream)$/.test(operation)) return "model";
  if (operation.endsWith(".doEmbed")) return "embedding";
  if (operation === "ai.toolCall") return "tool";
  return /^ai\.(generate|stream)/.test(operation) ? "agent" : undefined;
}

/** Before version 4, the response's attributes began with `ai.result`. */
function answerOf(attributes: Attributes): Json | undefined {
  const field = (name: string) =>
    attributes[`ai.response.${name}`] ?? attributes[`ai.result.${name}`] ?? null;
  const content = field("text") ?? field("object");
  const reasoning = field("reasoning");
  const calls = field("toolCalls");
  if (content === null && calls === null) return undefined;
  return [{ role: "assistant", content, reasoning, tool_calls: listIn(structured(calls)) }];
}

export const aiSdk: Dialect = (attributes) => {
  if (!hasPrefix(attributes, "ai.")) return undefined;

  const usage = (name: string) => attributes[`ai.usage.${name}`];
  const metadata = (name: string) => attributes[`ai.telemetry.metadata.${name}`];
  const kind = kindOf(textOf(attributes["ai.operationId"]));
  return {
    kind,
    input:
      attributes["ai.toolCall.args"] ??
      attributes["ai.toolCall.input"] ??
      attributes["ai.prompt.messages"] ??
      attributes["ai.prompt"],
    output: attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"] ?? answerOf(attributes),
    toolName: attributes["ai.toolCall.name"],
    toolCallId: attributes["ai.toolCall.id"],
    hasTools: "ai.prompt.tools" in attributes || undefined,
    model: attributes["ai.response.model"],
    requestModel: attributes["ai.model.id"],
    responseId: attributes["ai.response.id"],
    finishReason: attributes["ai.response.finishReason"],
    counts: countsIfAny({
      input:
        usage("inputTokens") ?? usage("promptTokens") ?? (kind === "embedding" ? usage("tokens") : undefined),
      output: usage("outputTokens") ?? usage("completionTokens"),
      cached: usage("inputTokenDetails.cacheReadTokens") ?? usage("cachedInputTokens"),
      cacheWrite: usage("inputTokenDetails.cacheWriteTokens"),
      reasoning: usage("outputTokenDetails.reasoningTokens") ?? usage("reasoningTokens"),
    }),
    sessionId:
      metadata("sessionId") ?? metadata("session_id") ?? metadata("conversationId") ?? metadata("threadId"),
    userId: metadata("userId") ?? metadata("user_id"),
    version: metadata("version"),
    environment: metadata("environment"),
  };
};

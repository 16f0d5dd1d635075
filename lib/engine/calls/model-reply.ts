import type { LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { type Failure } from "@/lib/core/experiment/attempts";
import type { Part } from "@/lib/core/trace/schema";
import { said } from "@/lib/core/trace/spans";
import { asText, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";
import { failure, type Answer, type Output, type Reply } from "./answer";
import { failureOfEnding, isTokenLimit, REASONING_EXHAUSTED } from "./finish-reason";
import { withoutReasoning } from "./reasoning";
import { usageOf, type UsageFormat } from "./usage";

type Resume = NonNullable<Output["tools"]>["resume"];

type Result = LanguageModelV3GenerateResult;

function faultIn({ finishReason: { unified, raw }, response }: Result): Failure | undefined {
  // Azure's SDK ignores the refusal, and every SDK ignores the error that a gateway sends with a partial answer.
  const [refusal, error] = ["choices[0].message.refusal", "choices[0].error"].map((path) =>
    valueAtPath((response?.body ?? null) as Json, path),
  );
  if (refusal)
    return { code: "content_filtered", message: `The model refused: ${clip(asText(refusal), 500)}` };
  if (error)
    return { code: "provider_error", message: `The provider reported an error: ${clip(asText(error), 500)}` };
  if (unified === "content-filter")
    return { code: "content_filtered", message: `The provider filtered the reply (${raw ?? "no reason"}).` };
  return failureOfEnding(raw) ?? failureOfEnding(unified === "error" ? unified : undefined);
}

function answerOf(given: Answer, result: Result, truncated: boolean, resume?: Resume): Answer {
  const fault = faultIn(result);
  if (fault) return { failure: fault };

  const requests = result.content.flatMap((part) =>
    part.type === "tool-call" ? [{ id: part.toolCallId, name: part.toolName, input: part.input }] : [],
  );
  if (truncated && requests.length > 0) return { failure: REASONING_EXHAUSTED };
  if (resume && requests.length > 0) return { output: "", tools: { requests, resume } };

  const { unified, raw = "no reason" } = result.finishReason;
  if ("output" in given && asText(given.output).trim() === "" && unified !== "stop")
    return failure("no_output", `The model ended with no text (${raw}).`);
  return given;
}

/** Reads the SDK's result. `resume` is given if the model has tools. */
export function replyOf(usageFormat: UsageFormat, result: Result, resume?: Resume): Reply {
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { unified, raw = unified } = result.finishReason;
  const truncated = unified === "length" || isTokenLimit(raw);
  const spoken = withoutReasoning({ output: text, truncated });
  const answer = answerOf(spoken.answer, result, truncated, resume);

  const dropped = result.warnings.flatMap((warning) =>
    warning.type === "unsupported" ? [`Not sent: ${warning.feature}. ${warning.details ?? ""}`.trim()] : [],
  );
  const thoughts = result.content.flatMap((part): Part | [] =>
    part.type === "reasoning" ? { type: "reasoning", text: part.text } : [],
  );
  const calls = result.content.flatMap((part): Part | [] =>
    part.type === "tool-call"
      ? { type: "tool_call", name: part.toolName, callId: part.toolCallId, text: part.input }
      : [],
  );
  const words = "output" in spoken.answer ? asText(spoken.answer.output) : text;
  // A call that no tool will answer is still a call, for checks to find.
  const unanswered = "tools" in answer ? [] : calls.map(({ name = "", text }) => ({ name, arguments: text }));

  return {
    answer,
    span: {
      output: said("assistant", ...spoken.parts, ...thoughts, ...(words ? [words] : []), ...calls),
      finishReason: raw,
      truncated: truncated || undefined,
      notes: dropped.length > 0 ? dropped.map((text) => ({ code: "not_sent", text })) : undefined,
    },
    toolReport: { calls: unanswered },
    usage: usageOf(usageFormat, result.usage.raw as Json | undefined),
  };
}

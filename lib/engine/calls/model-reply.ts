import type { LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import type { ProviderKind } from "@/lib/core/connection/schema";
import { CUT_OFF, type Failure, type TraceStep } from "@/lib/core/experiment/attempts";
import { asText, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";
import { failure, type Answer, type Output } from "./answer";
import type { Reply } from "./call";
import { failureOfEnding, isTokenLimit, REASONING_EXHAUSTED } from "./finish-reason";
import { withoutReasoning } from "./reasoning";
import { usageOf } from "./usage";

type Resume = NonNullable<Output["tools"]>["resume"];

type Result = LanguageModelV3GenerateResult;

function faultIn({ finishReason: { unified, raw }, response }: Result): Failure | undefined {
  // Azure's SDK passes over the refusal, and every SDK over the error that a gateway puts beside half an answer.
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

function answerOf(said: Answer, result: Result, truncated: boolean, resume?: Resume): Answer {
  const fault = faultIn(result);
  if (fault) return { failure: fault };

  const requests = result.content.flatMap((part) =>
    part.type === "tool-call" ? [{ name: part.toolName, input: part.input }] : [],
  );
  if (truncated && requests.length > 0) return { failure: REASONING_EXHAUSTED };
  if (resume && requests.length > 0) return { output: "", tools: { requests, resume } };

  const { unified, raw = "no reason" } = result.finishReason;
  if ("output" in said && asText(said.output).trim() === "" && unified !== "stop")
    return failure("no_output", `The model ended with no text (${raw}).`);
  return said;
}

/** `resume` is given where the model has tools. */
export function replyOf(kind: ProviderKind, result: Result, resume?: Resume): Reply {
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { unified, raw = unified } = result.finishReason;
  const truncated = unified === "length" || isTokenLimit(raw);
  const said = withoutReasoning({ output: text, truncated });
  const answer = answerOf(said.answer, result, truncated, resume);
  const wantsTools = "tools" in answer;

  const dropped = result.warnings.flatMap((warning): TraceStep[] =>
    warning.type === "unsupported"
      ? [{ kind: "note", title: `Not sent: ${warning.feature}`, detail: warning.details }]
      : [],
  );
  const parts = result.content.flatMap((part): TraceStep[] => {
    if (part.type === "reasoning") return [{ kind: "reasoning", title: "Reasoning", detail: part.text }];
    // Calls that will be answered enter the trace one by one, each before its result.
    return part.type === "tool-call" && !wantsTools
      ? [{ kind: "tool_call", title: part.toolName, detail: part.input }]
      : [];
  });
  const ending: TraceStep = {
    kind: "response",
    title: truncated ? CUT_OFF : `Finished: ${raw}`,
    detail: ("failure" in answer || wantsTools) && text ? text : undefined,
  };

  return {
    answer,
    steps: [...dropped, ...said.steps, ...parts, ending],
    usage: usageOf(kind, result.usage.raw as Json | undefined),
  };
}

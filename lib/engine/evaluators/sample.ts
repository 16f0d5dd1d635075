import { OPTIONAL_PARTS, type OptionalPart } from "@/lib/core/agent/parts";
import type { FileContent } from "@/lib/core/agent/workspace";
import type { Case } from "@/lib/core/case/cases";
import type { Part, Trace } from "@/lib/core/trace/schema";
import { conversationOf, textsOf, type Span } from "@/lib/core/trace/spans";
import type { ToolCall } from "@/lib/core/trace/tool-call";
import { toolCallsOf } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import type { Json, JsonObject } from "@/lib/core/values/json";
import type { Output } from "../calls/answer";
import type { Secret } from "../calls/hide-secrets";
import { splitReasoning } from "../calls/reasoning";
import { withSecretsRestored, type FindHidden } from "../restorable-secrets";
import { MissingFieldError } from "../template";

/** What an agent did for one case. What is not known of it is left out. */
export interface Outcome {
  output: Json;
  context?: Json;
  toolCalls?: ToolCall[];
  /** What the agent's tools answered. Empty if it had tools and called none. */
  toolResults?: Json[];
  /** For a conversation: all that led up to the output. */
  conversation?: { role: string; content: string }[];
  /** All that the agent said on the way to its output. */
  messages?: string[];
  /** The commands that reached a stand-in. */
  standInCalls?: string[];
  workspace?: {
    /** By path. A file that was removed is null. */
    changes: Record<string, FileContent | null>;
    validation?: { passed: boolean; report: string };
  };
  spans?: Span[];
  latency?: number;
  tokens?: number;
  cost?: number;
  /** Set if the outcome quotes secrets, which appear here as `[key]`. */
  hidden?: {
    hasKey: boolean;
    /** Throws an `AppError` if a secret is no longer available. */
    restore(options: { withKeys: boolean }): { outcome: Outcome; secrets: Secret[] };
  };
}

/** What an evaluator looks at. */
export interface Sample extends Outcome {
  case: Case;
  /** Set for a pairwise judge. */
  baseline?: Outcome;
  /** A key that the agent gave away is withheld from this evaluator. */
  hasHiddenKey?: boolean;
}

export function required<Part extends OptionalPart>(
  outcome: Outcome,
  part: Part,
): NonNullable<Outcome[Part]> {
  const value = outcome[part];
  if (value === undefined || value === null) throw new MissingFieldError(part);
  return value;
}

export type Figures = Record<"latencyMs" | "inputTokens" | "outputTokens" | "costUsd", number | null>;

function workspaceIn(spans: Span[]): Outcome["workspace"] {
  const work = spans.find(({ code }) => code === "workspace");
  if (!work) return undefined;
  const contentOf = ({ type, text }: Part) =>
    type === "removed_file" ? null : type === "binary_file" ? { base64: text } : text;
  const files = work.output.flatMap(({ parts }) => parts.filter(({ type }) => type !== "text"));
  const validation = spans.find(({ code, status }) => code === "validation" && status !== "skipped");

  return {
    changes: Object.fromEntries(files.map((part) => [part.name, contentOf(part)])),
    validation: validation && { passed: !validation.status, report: textsOf(validation.output).join("") },
  };
}

/** All that the agent said, in order. A turn's answer follows what was said within that turn. */
function messagesIn(spans: Span[]): string[] {
  const messages: string[] = [];
  let answer: string[] = [];
  for (const { code, output } of spans) {
    if (code === "message") messages.push(...textsOf(output));
    if (code !== "turn") continue;
    messages.push(...answer);
    answer = textsOf(output);
  }
  return [...messages, ...answer];
}

/** Reads a stored attempt. Without `findHidden`, an attempt that quoted a secret cannot be graded. */
export function outcomeOf(
  answer: Output,
  trace: Trace,
  figures: Figures,
  findHidden: FindHidden = () => undefined,
): Outcome {
  const { hidden } = trace;
  const spans = spansOf(trace);
  const outcome = readOutcome(answer, spans, figures);
  if (!hidden) return outcome;

  function restore(options: { withKeys: boolean }) {
    const { secrets, ...given } = withSecretsRestored({ answer, spans, hidden }, findHidden, options);
    return { outcome: readOutcome(given.answer, given.spans, figures), secrets };
  }
  return { ...outcome, hidden: { restore, hasKey: hidden.some(({ isKey }) => isKey) } };
}

function readOutcome({ output, context }: Output, spans: Span[], figures: Figures): Outcome {
  const { latencyMs, inputTokens, outputTokens, costUsd } = figures;
  const toolCalls = toolCallsOf(spans);
  const toolResults = toolCalls.map(({ result }) => result).filter((result) => result !== undefined);
  const areResultsKnown =
    toolCalls.length > 0 ? toolResults.length > 0 : spans.some(({ tools }) => tools === "unused");

  // An output that an earlier release stored may still hold the model's reasoning.
  const mayHoldReasoning =
    typeof output === "string" &&
    !spans.some((span) => span.output.some(({ parts }) => parts.some(({ type }) => type === "reasoning")));

  return {
    output: mayHoldReasoning ? splitReasoning(output).text : output,
    context,
    toolCalls: spans.some(({ tools }) => tools === "unknown") ? undefined : toolCalls,
    toolResults: areResultsKnown ? toolResults : undefined,
    conversation: conversationOf(spans),
    messages: messagesIn(spans),
    standInCalls: spans.filter(({ code }) => code === "stand_in").map(({ name }) => name),
    workspace: workspaceIn(spans),
    spans,
    latency: latencyMs ?? undefined,
    tokens: inputTokens === null || outputTokens === null ? undefined : inputTokens + outputTokens,
    cost: costUsd ?? undefined,
  };
}

/** What an evaluator's templates see. */
export function scopeOf({ case: { id, input, expected, metadata }, output, context }: Sample): JsonObject {
  return {
    caseId: id,
    ...input,
    metadata,
    output,
    ...(expected === undefined ? {} : { expected }),
    ...(context === undefined ? {} : { context }),
  };
}

/** Whether a template's variable comes from the agent's reply, as opposed to the case. */
export function isFromReply(variable: string): boolean {
  return /^(output|context|workspace)($|[.[])/.test(variable) || Object.hasOwn(OPTIONAL_PARTS, variable);
}

import type { FileContent } from "@/lib/core/agent/workspace";
import type { Case } from "@/lib/core/case/cases";
import type { TraceStep } from "@/lib/core/experiment/attempts";
import type { ToolCall } from "@/lib/core/trace/tool-call";
import { toolCallsOfTrace } from "@/lib/core/trace/tool-steps";
import { own, type Json, type JsonObject } from "@/lib/core/values/json";
import type { Output } from "../calls/answer";
import type { Secret } from "../calls/hide-secrets";
import { splitReasoning } from "../calls/reasoning";
import { isHiddenStep, withSecretsRestored, type FindHidden } from "../hidden-secrets";
import { MissingFieldError } from "../template";

/** What an agent did for one case. What is not known of it is left out. */
export interface Outcome {
  output: Json;
  context?: Json;
  toolCalls?: ToolCall[];
  /** What its tools answered. Empty where it had tools and called none. */
  toolResults?: Json[];
  /** For a conversation: all that led up to the output. */
  conversation?: { role: string; content: string }[];
  /** All that it said on the way to its output. */
  messages?: string[];
  /** The commands that reached a stand-in. */
  standInCalls?: string[];
  workspace?: {
    /** By path. A file that was removed is null. */
    changes: Record<string, FileContent | null>;
    validation?: { passed: boolean; report: string };
  };
  latency?: number;
  tokens?: number;
  cost?: number;
  /** Set where it quotes secrets, which stand here as `[key]`. */
  hidden?: {
    hasKey: boolean;
    /** Throws an `AppError` where a secret can no longer be had. */
    restore(options: { withKeys: boolean }): { outcome: Outcome; secrets: Secret[] };
  };
}

/** What an evaluator looks at. */
export interface Sample extends Outcome {
  case: Case;
  /** For a pairwise judge. */
  baseline?: Outcome;
  /** A key that the agent gave away is withheld from this evaluator. */
  hasHiddenKey?: boolean;
}

/** The parts of an outcome that not every agent gives, as a message names them. */
export const OPTIONAL_PARTS = {
  context: "retrieved context",
  toolCalls: "tool calls",
  toolResults: "tool results",
  standInCalls: "stand-ins' calls",
  workspace: "workspace",
  latency: "latency",
  tokens: "token counts",
  cost: "cost",
} as const;

export type OptionalPart = keyof typeof OPTIONAL_PARTS;

export function required<Part extends OptionalPart>(
  outcome: Outcome,
  part: Part,
): NonNullable<Outcome[Part]> {
  const value = outcome[part];
  if (value === undefined || value === null) throw new MissingFieldError(part);
  return value;
}

/** The title of a conversation's step that the agent wrote itself. */
export const OWN_ANSWER = "Agent";

export type Figures = Record<"latencyMs" | "inputTokens" | "outputTokens" | "costUsd", number | null>;

function workspaceIn(trace: TraceStep[]): Outcome["workspace"] {
  if (!trace.some(({ kind }) => kind === "workspace")) return undefined;
  const changes = trace.flatMap(({ kind, title, detail = "" }) => {
    const content = own<FileContent | null>(
      { file: detail, binary_file: { base64: detail }, removed_file: null },
      kind,
    );
    return content === undefined ? [] : [[title, content] as const];
  });
  const validation = trace.find(({ kind, title }) => kind === "validation" && title !== "not run");

  return {
    changes: Object.fromEntries(changes),
    validation: validation && { passed: validation.title === "passed", report: validation.detail ?? "" },
  };
}

/** From an attempt as it is stored. Without `findHidden`, one that quoted a secret cannot be graded. */
export function outcomeOf(
  answer: Output,
  trace: TraceStep[],
  figures: Figures,
  findHidden: FindHidden = () => undefined,
): Outcome {
  const outcome = readOutcome(answer, trace, figures);
  if (!trace.some(isHiddenStep)) return outcome;

  function restore(options: { withKeys: boolean }) {
    const { secrets, ...given } = withSecretsRestored({ answer, trace }, findHidden, options);
    return { outcome: readOutcome(given.answer, given.trace, figures), secrets };
  }
  return { ...outcome, hidden: { restore, hasKey: trace.some(({ kind }) => kind === "hidden_key") } };
}

function readOutcome({ output, context }: Output, trace: TraceStep[], figures: Figures): Outcome {
  const { latencyMs, inputTokens, outputTokens, costUsd } = figures;
  const said = trace.filter(({ kind }) => kind === "user" || kind === "assistant");
  const toolCalls = toolCallsOfTrace(trace);
  const toolResults = toolCalls.map(({ result }) => result).filter((result) => result !== undefined);
  const areResultsKnown =
    toolCalls.length > 0 ? toolResults.length > 0 : trace.some(({ kind }) => kind === "tools_unused");

  // An output that an earlier release stored may still hold the model's reasoning.
  const mayHoldReasoning = typeof output === "string" && !trace.some(({ kind }) => kind === "reasoning");

  return {
    output: mayHoldReasoning ? splitReasoning(output).text : output,
    context,
    toolCalls: trace.some(({ kind }) => kind === "tools_unknown") ? undefined : toolCalls,
    toolResults: areResultsKnown ? toolResults : undefined,
    conversation:
      said.length > 1
        ? said.slice(0, -1).map(({ kind, detail = "" }) => ({ role: kind, content: detail }))
        : undefined,
    messages: trace.flatMap(({ kind, title, detail = "" }) =>
      kind === "message" || (kind === "assistant" && title === OWN_ANSWER) ? detail : [],
    ),
    standInCalls: trace.flatMap(({ kind, title }) => (kind === "stand_in" ? title : [])),
    workspace: workspaceIn(trace),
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

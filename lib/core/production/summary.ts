import { clip, preview } from "../values/text";
import { countedUsage, totalUsage, type CostOf } from "./count-tokens";
import type { Facts } from "./facts";
import { exchangeOf, outlineOf } from "./outline";
import { foldCase } from "./search";
import { countOf } from "./values";

/** A trace's row in lists and filters. Every text is safe to store, every count fits 32 bits, and null is unknown. */
export interface TraceSummary {
  /** Null while only log records have come. */
  startMs: number | null;
  spanCount: number;
  name: string;
  service: string | null;
  version: string | null;
  environment: string | null;
  userId: string | null;
  sessionId: string | null;
  hasError: boolean;
  /** Sorted, and each once. */
  tools: string[];
  latencyMs: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
  inputPreview: string;
  preview: string;
  /** The start of the question, the answer, any other turns of an imported conversation, and the errors. */
  searchText: string;
}

const MOST_TOOLS = 100;

const MOST_SEARCHED = 16_000;

/** The same for any order of the facts, and with any of them repeated. */
export function summarize(facts: Facts[], costOf: CostOf): TraceSummary {
  const nodes = outlineOf(facts);
  const spans = nodes.map(({ span }) => span);
  const outermost = (key: "service" | "version" | "environment" | "userId" | "sessionId") =>
    spans.find((span) => span[key] !== undefined)?.[key] ?? null;

  let startMs = Infinity;
  let endMs = -Infinity;
  for (const span of spans)
    [startMs, endMs] = [Math.min(startMs, span.startMs), Math.max(endMs, span.endMs ?? -Infinity)];

  const { asked, answered } = exchangeOf(nodes);
  const question = asked?.question ?? asked?.inputData ?? "";
  const answer = answered?.answer ?? answered?.outputData ?? "";
  const others = spans.flatMap((span) => (span.isTurn ? [span.question, span.answer] : [span.error]));
  const usage = totalUsage([...countedUsage(nodes, costOf).values()]);

  return {
    startMs: spans.length > 0 ? startMs : null,
    spanCount: spans.length,
    name: spans[0]?.name ?? "",
    service: outermost("service"),
    version: outermost("version"),
    environment: outermost("environment"),
    userId: outermost("userId"),
    sessionId: outermost("sessionId"),
    hasError: spans.some(({ error }) => error !== undefined),
    tools: [...new Set(spans.flatMap(({ tools }) => tools ?? []))].sort().slice(0, MOST_TOOLS),
    latencyMs: countOf(Math.round(endMs - startMs)) ?? null,
    inputTokens: countOf(usage.inputTokens) ?? null,
    outputTokens: countOf(usage.outputTokens) ?? null,
    costUsd: usage.costUsd,
    inputPreview: preview(question),
    preview: preview(answer),
    searchText: foldCase(
      clip([...new Set([question, answer, ...others])].filter(Boolean).join("\n"), MOST_SEARCHED),
    ),
  };
}

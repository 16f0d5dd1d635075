import type { ProviderKind } from "@/lib/core/connection/schema";
import { sum } from "@/lib/core/stats/moments";
import type { Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { tokenCount, type Usage } from "./charge";

// The SDKs take a count that is not reported as 0, and pass over the total, so usage is read here.

type Count = "input" | "output" | "cached" | "reasoning" | "total";

const OPENAI = {
  input: ["prompt_tokens", "input_tokens"],
  output: ["completion_tokens", "output_tokens"],
  cached: ["prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens"],
  reasoning: ["completion_tokens_details.reasoning_tokens", "reasoning_tokens"],
  total: ["total_tokens"],
};

const first = (counts: number[]) => counts[0];

/** Where each provider gives its counts, and what to make of several for one. */
const FIELDS: Record<ProviderKind, [Partial<Record<Count, string[]>>, (counts: number[]) => unknown]> = {
  openai: [OPENAI, first],
  azure: [OPENAI, first],
  anthropic: [
    {
      input: ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"],
      output: ["output_tokens"],
      cached: ["cache_read_input_tokens"],
    },
    sum,
  ],
  google: [
    {
      input: ["promptTokenCount", "toolUsePromptTokenCount"],
      output: ["candidatesTokenCount", "thoughtsTokenCount"],
      cached: ["cachedContentTokenCount"],
      total: ["totalTokenCount"],
    },
    sum,
  ],
};

/** Some servers leave reasoning out of the output tokens. It then shows in the total, or is more than they are. */
export function completeUsage(counts: Partial<Record<Count, number | null>>): Usage {
  const { input = null, output = null, cached = null, reasoning, total } = counts;
  // No request is of no tokens, so zeros only stand in for counts that the server does not have.
  if (!input && !output) return { inputTokens: null, outputTokens: null, cachedTokens: null };

  const given = output !== null && reasoning && reasoning > output ? output + reasoning : output;
  const rest = input && total && total >= input ? total - input : null;
  const outputTokens = rest === null ? given : Math.max(rest, given ?? 0);
  return { inputTokens: input, outputTokens: tokenCount(outputTokens), cachedTokens: cached };
}

/** Reads a provider's own object of usage. */
export function usageOf(kind: ProviderKind, reported: Json | undefined): Usage {
  const [fields, combine] = FIELDS[kind];
  const counts = Object.entries(fields).map(([name, paths]) => {
    const found = paths.flatMap((path) => tokenCount(valueAtPath(reported ?? null, path)) ?? []);
    return [name, found.length > 0 ? tokenCount(combine(found)) : null];
  });
  return completeUsage(Object.fromEntries(counts));
}

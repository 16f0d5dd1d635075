import { sum } from "@/lib/core/stats/moments";
import type { Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { tokenCount, type Usage } from "./charge";

// The SDKs take a count that is not reported as 0, and pass over the total, so usage is read here.

type Count = "input" | "output" | "cached" | "reasoning" | "total";

/** Where a provider gives its counts of tokens. */
export interface UsageFormat {
  /** The field of a reply that holds them. */
  at: string;
  counts: Partial<Record<Count, string[]>>;
  /** Whether several paths for one count are its parts. Otherwise the first that is there gives it. */
  areAdded?: boolean;
}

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
export function usageOf(format: UsageFormat, reported: Json | undefined): Usage {
  const counts = Object.entries(format.counts).map(([name, paths]) => {
    const found = paths.flatMap((path) => tokenCount(valueAtPath(reported ?? null, path)) ?? []);
    return [name, found.length > 0 ? tokenCount(format.areAdded ? sum(found) : found[0]) : null];
  });
  return completeUsage(Object.fromEntries(counts));
}

import { tryParseJson, valueAtPath } from "@/lib/core/json";
import type { ProviderKind } from "@/lib/core/schemas/connection";
import { sum } from "@/lib/core/stats/moments";
import { tokenCount, type Usage } from "./charge";

// What the SDKs know of each provider, for a call that is passed on without one.

const KEY_HEADERS: Record<ProviderKind, string> = {
  openai: "authorization",
  azure: "api-key",
  anthropic: "x-api-key",
  google: "x-goog-api-key",
};

export function keyHeader(kind: ProviderKind, apiKey: string): Record<string, string> {
  return apiKey ? { [KEY_HEADERS[kind]]: kind === "openai" ? `Bearer ${apiKey}` : apiKey } : {};
}

type UsagePaths = Record<keyof Usage, string[]>;

const OPENAI_USAGE: UsagePaths = {
  inputTokens: ["usage.prompt_tokens"],
  outputTokens: ["usage.completion_tokens"],
  cachedTokens: ["usage.prompt_tokens_details.cached_tokens"],
};

/** Where each provider gives its counts. Those of one list are added up. */
const USAGE: Record<ProviderKind, UsagePaths> = {
  openai: OPENAI_USAGE,
  azure: OPENAI_USAGE,
  anthropic: {
    inputTokens: ["usage.input_tokens", "usage.cache_read_input_tokens", "usage.cache_creation_input_tokens"],
    outputTokens: ["usage.output_tokens"],
    cachedTokens: ["usage.cache_read_input_tokens"],
  },
  google: {
    inputTokens: ["usageMetadata.promptTokenCount"],
    outputTokens: ["usageMetadata.candidatesTokenCount", "usageMetadata.thoughtsTokenCount"],
    cachedTokens: ["usageMetadata.cachedContentTokenCount"],
  },
};

export function usageIn(kind: ProviderKind, text: string, isEmbedding: boolean): Usage {
  const reply = tryParseJson(text) ?? null;
  const count = (key: keyof Usage) => {
    const counts = USAGE[kind][key].flatMap((path) => tokenCount(valueAtPath(reply, path)) ?? []);
    return counts.length > 0 ? tokenCount(sum(counts)) : null;
  };
  return {
    inputTokens: count("inputTokens"),
    outputTokens: isEmbedding ? 0 : count("outputTokens"),
    cachedTokens: count("cachedTokens"),
  };
}

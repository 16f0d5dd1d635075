import type { ProviderKind } from "@/lib/core/connection/schema";
import { tryParseJson } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { Usage } from "./charge";
import { usageOf } from "./usage";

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

export function usageIn(kind: ProviderKind, text: string, isEmbedding: boolean): Usage {
  const reply = tryParseJson(text) ?? null;
  const usage = usageOf(kind, valueAtPath(reply, kind === "google" ? "usageMetadata" : "usage"));
  return isEmbedding ? { ...usage, outputTokens: 0 } : usage;
}

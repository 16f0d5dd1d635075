import type { EmbeddingModelV3, LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelSettings } from "@/lib/core/connection/model";
import type { UsageFormat } from "../calls/usage";

/** The key is always given, even if empty, so that no SDK falls back on the server's environment. */
export interface ProviderSettings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** Each loads its SDK with `import()` at its first call, so that a command waits only for those that it uses. */
export interface Provider {
  model(name: string, settings: ProviderSettings): Promise<LanguageModelV3>;
  /** The parameters that this provider takes in a way of its own. */
  options(settings: Omit<ModelSettings, "model">): Partial<LanguageModelV3CallOptions>;
  embedder?: (name: string, settings: ProviderSettings) => Promise<EmbeddingModelV3>;
  /** For the proxy, which passes calls on without the SDK. */
  keyHeader(apiKey: string): Record<string, string>;
  usage: UsageFormat;
}

/** People paste the bare host, the base URL or the whole address of the endpoint. */
export function withApiRoot(settings: ProviderSettings, defaultPath: string): ProviderSettings {
  const root = settings.baseURL.replace(/\/(chat\/completions|messages|embeddings)$/, "");
  return { ...settings, baseURL: new URL(root).pathname === "/" ? root + defaultPath : root };
}

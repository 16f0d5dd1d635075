import type { EmbeddingModelV3, LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelSettings } from "@/lib/core/connection/model";
import type { ProviderKind } from "@/lib/core/connection/schema";

/** The key is always given, if only as the empty text, so that no SDK falls back on the server's environment. */
export interface ProviderSettings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

interface Provider {
  model(name: string, settings: ProviderSettings): Promise<LanguageModelV3>;
  /** The parameters that this provider takes in a way of its own. */
  options(settings: Omit<ModelSettings, "model">): Partial<LanguageModelV3CallOptions>;
  embedder?: (name: string, settings: ProviderSettings) => Promise<EmbeddingModelV3>;
}

/** People paste the bare host, the base URL or the whole address of the endpoint. */
function apiRoot({ baseURL }: ProviderSettings, defaultPath: string): string {
  const root = baseURL.replace(/\/(chat\/completions|messages|embeddings)$/, "");
  return new URL(root).pathname === "/" ? root + defaultPath : root;
}

/** OpenAI's reasoning models refuse `max_tokens`, the only name that many compatible servers know. */
function renameTokenLimit({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

// Each SDK is loaded at its first use, so that a command waits only for those that it needs.
async function openAi(settings: ProviderSettings) {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const isOpenAi = new URL(settings.baseURL).hostname.endsWith("api.openai.com");
  return createOpenAICompatible({
    ...settings,
    name: "openai",
    baseURL: apiRoot(settings, isOpenAi ? "/v1" : ""),
    transformRequestBody: isOpenAi ? renameTokenLimit : undefined,
  });
}

const azure = async (settings: ProviderSettings) =>
  (await import("@ai-sdk/azure")).createAzure({ ...settings, baseURL: apiRoot(settings, "/openai/v1") });

const google = async (settings: ProviderSettings) =>
  (await import("@ai-sdk/google")).createGoogleGenerativeAI({
    ...settings,
    baseURL: apiRoot(settings, "/v1beta"),
  });

export const PROVIDERS: Record<ProviderKind, Provider> = {
  openai: {
    model: async (name, settings) => (await openAi(settings)).chatModel(name),
    options: ({ reasoningEffort }) => ({ providerOptions: { openaiCompatible: { reasoningEffort } } }),
    embedder: async (name, settings) => (await openAi(settings)).embeddingModel(name),
  },
  azure: {
    model: async (name, settings) => (await azure(settings)).chat(name),
    // A deployment can have any name, so the SDK cannot tell from it that the model reasons.
    options: ({ reasoningEffort, maxOutputTokens: maxCompletionTokens }) => ({
      maxOutputTokens: undefined,
      providerOptions: {
        openai: { reasoningEffort, maxCompletionTokens, forceReasoning: reasoningEffort && true },
      },
    }),
    embedder: async (name, settings) => (await azure(settings)).embedding(name),
  },
  anthropic: {
    model: async (name, settings) =>
      (await import("@ai-sdk/anthropic"))
        .createAnthropic({ ...settings, baseURL: apiRoot(settings, "/v1") })
        .messages(name),
    options: ({ reasoningEffort: effort }) => ({ providerOptions: { anthropic: { effort } } }),
  },
  google: {
    model: async (name, settings) => (await google(settings)).chat(name),
    options: ({ reasoningEffort: thinkingLevel }) => ({
      providerOptions: thinkingLevel && { google: { thinkingConfig: { thinkingLevel } } },
    }),
    embedder: async (name, settings) => (await google(settings)).embedding(name),
  },
};

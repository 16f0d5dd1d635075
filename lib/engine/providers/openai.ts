import { withApiRoot, type Provider, type ProviderSettings } from "./provider";

/** OpenAI's reasoning models refuse `max_tokens`, the only name that many compatible servers know. */
function renameTokenLimit({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

async function sdk(settings: ProviderSettings) {
  const isOpenAi = new URL(settings.baseURL).hostname.endsWith("api.openai.com");
  return (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
    ...withApiRoot(settings, isOpenAi ? "/v1" : ""),
    name: "openai",
    transformRequestBody: isOpenAi ? renameTokenLimit : undefined,
  });
}

export const openai: Provider = {
  model: async (name, settings) => (await sdk(settings)).chatModel(name),
  options: ({ reasoningEffort }) => ({ providerOptions: { openaiCompatible: { reasoningEffort } } }),
  embedder: async (name, settings) => (await sdk(settings)).embeddingModel(name),
  keyHeader: (key) => ({ authorization: `Bearer ${key}` }),
  usage: {
    at: "usage",
    counts: {
      input: ["prompt_tokens", "input_tokens"],
      output: ["completion_tokens", "output_tokens"],
      cached: ["prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens"],
      reasoning: ["completion_tokens_details.reasoning_tokens", "reasoning_tokens"],
      total: ["total_tokens"],
    },
  },
};

import { openai } from "./openai";
import { withApiRoot, type Provider, type ProviderSettings } from "./provider";

const sdk = async (settings: ProviderSettings) =>
  (await import("@ai-sdk/azure")).createAzure(withApiRoot(settings, "/openai/v1"));

export const azure: Provider = {
  model: async (name, settings) => (await sdk(settings)).chat(name),
  // A deployment can have any name, so the SDK cannot tell from the name that it is a reasoning model.
  options: ({ reasoningEffort, maxOutputTokens: maxCompletionTokens }) => ({
    maxOutputTokens: undefined,
    providerOptions: {
      openai: { reasoningEffort, maxCompletionTokens, forceReasoning: reasoningEffort && true },
    },
  }),
  embedder: async (name, settings) => (await sdk(settings)).embedding(name),
  keyHeader: (key) => ({ "api-key": key }),
  usage: openai.usage,
};

import { createAnthropic } from "@ai-sdk/anthropic";
import { createAzure } from "@ai-sdk/azure";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ProviderKind } from "@/lib/core/schemas/connection";
import type { ReasoningEffort } from "@/lib/core/schemas/model";

/** The key is always given, if only as the empty text, so that no SDK falls back on the server's environment. */
interface Settings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

interface Provider {
  model(name: string, settings: Settings): LanguageModelV3;
  effort(effort: ReasoningEffort): SharedV3ProviderOptions;
}

/** People paste the bare host, the base URL or the whole address of the endpoint. */
function apiRoot({ baseURL }: Settings, defaultPath: string): string {
  const root = baseURL.replace(/\/(chat\/completions|messages)$/, "");
  return new URL(root).pathname === "/" ? root + defaultPath : root;
}

/** OpenAI's reasoning models refuse `max_tokens`, the only name that many compatible servers know. */
function renameTokenLimit({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

export const PROVIDERS: Record<ProviderKind, Provider> = {
  openai: {
    model(name, settings) {
      const isOpenAi = new URL(settings.baseURL).hostname.endsWith("api.openai.com");
      return createOpenAICompatible({
        ...settings,
        name: "openai",
        baseURL: apiRoot(settings, isOpenAi ? "/v1" : ""),
        transformRequestBody: isOpenAi ? renameTokenLimit : undefined,
      }).chatModel(name);
    },
    effort: (reasoningEffort) => ({ openaiCompatible: { reasoningEffort } }),
  },
  azure: {
    model: (name, settings) =>
      createAzure({ ...settings, baseURL: apiRoot(settings, "/openai/v1") }).chat(name),
    // A deployment can have any name, so the SDK cannot tell from it that the model reasons.
    effort: (reasoningEffort) => ({ openai: { reasoningEffort, forceReasoning: true } }),
  },
  anthropic: {
    model: (name, settings) =>
      createAnthropic({ ...settings, baseURL: apiRoot(settings, "/v1") }).messages(name),
    effort: (effort) => ({ anthropic: { effort } }),
  },
  google: {
    model: (name, settings) =>
      createGoogleGenerativeAI({ ...settings, baseURL: apiRoot(settings, "/v1beta") }).chat(name),
    effort: (thinkingLevel) => ({ google: { thinkingConfig: { thinkingLevel } } }),
  },
};

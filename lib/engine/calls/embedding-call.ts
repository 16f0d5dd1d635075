import { CONNECTION_KINDS } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import type { Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { PreparedCall } from "./call";
import { tokenCount } from "./charge";
import type { Endpoint } from "./endpoint";
import { PROVIDERS } from "./providers";
import { providerOf, sdkCaller } from "./sdk-call";

/** Gives calls whose output is one vector for each text. */
export function createEmbedder(name: string, endpoint: Endpoint): (values: string[]) => PreparedCall {
  const { embedder } = PROVIDERS[providerOf(endpoint)];
  if (!embedder)
    throw invalid(`${CONNECTION_KINDS[endpoint.kind].label} has no embedding models.`, "model.connection");

  const throughSdk = sdkCaller(endpoint, (settings) => embedder(name, settings));
  return (values) => ({
    endpoint,
    model: name,
    size: { characters: values.join("").length, maxOutputTokens: 0 },
    run: (send) =>
      throughSdk(send, async (model) => {
        const { embeddings, usage, response } = await model.doEmbed({ values });
        // The SDK does not read Google's count.
        const tokens = usage?.tokens ?? valueAtPath(response?.body as Json, "usageMetadata.promptTokenCount");
        return {
          answer: { output: embeddings },
          usage: { inputTokens: tokenCount(tokens), outputTokens: 0 },
        };
      }),
  });
}

import { connectionKind } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import type { Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { providerOf } from "../providers/providers";
import type { PreparedCall } from "./answer";
import { tokenCount } from "./charge";
import type { Endpoint } from "./endpoint";
import { sdkCaller } from "./sdk-call";

/** Returns a function that prepares embedding calls, whose output is one vector for each text. */
export function createEmbedder(name: string, endpoint: Endpoint): (values: string[]) => PreparedCall {
  const { embedder } = providerOf(endpoint);
  if (!embedder)
    throw invalid(`${connectionKind(endpoint.kind).label} has no embedding models.`, "model.connection");

  const throughSdk = sdkCaller(endpoint, (settings) => embedder(name, settings));
  return (values) => ({
    endpoint,
    model: name,
    size: { characters: values.join("").length, maxOutputTokens: 0 },
    run: (send) =>
      throughSdk(send, async (model) => {
        const { embeddings, usage, response } = await model.doEmbed({ values });
        // The SDK does not read Google's token count.
        const tokens = usage?.tokens ?? valueAtPath(response?.body as Json, "usageMetadata.promptTokenCount");
        return {
          answer: { output: embeddings },
          usage: { inputTokens: tokenCount(tokens), outputTokens: 0 },
        };
      }),
  });
}

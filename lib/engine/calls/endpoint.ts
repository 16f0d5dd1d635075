import type { ConnectionKind, ModelListing } from "@/lib/core/schemas/connection";

/** A connection, ready to be called. */
export interface Endpoint {
  id: string;
  name: string;
  kind: ConnectionKind;
  baseUrl: string;
  apiKey: string;
  timeoutSeconds: number;
  models: ModelListing[];
}

export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
}

/** One request that may have been charged for. Null means unknown, never nothing. */
export interface Charge extends Usage {
  connectionId: string;
  model: string | null;
  inputPrice: number | null;
  outputPrice: number | null;
  costUsd: number | null;
}

export function chargeFor(endpoint: Endpoint, model: string | null, usage?: Usage): Charge {
  const { inputTokens = null, outputTokens = null } = usage ?? {};
  const { inputPrice = null, outputPrice = null } = endpoint.models.find(({ name }) => name === model) ?? {};
  const isKnown =
    inputTokens !== null && outputTokens !== null && inputPrice !== null && outputPrice !== null;
  const costUsd = isKnown ? (inputTokens * inputPrice + outputTokens * outputPrice) / 1e6 : null;
  return { connectionId: endpoint.id, model, inputTokens, outputTokens, inputPrice, outputPrice, costUsd };
}

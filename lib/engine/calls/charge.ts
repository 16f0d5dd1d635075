import { sum } from "@/lib/core/stats/moments";
import type { Endpoint } from "./endpoint";

export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  /** How many of the input tokens the provider read from its cache. */
  cachedTokens?: number | null;
}

/** One request that may have been charged for. Null means unknown, never zero. */
export interface Charge extends Required<Usage> {
  connectionId: string;
  model: string | null;
  inputPrice: number | null;
  outputPrice: number | null;
  cachedPrice: number | null;
  costUsd: number | null;
}

/** A token count as a server reported it, or null if it is not a plausible count. */
export function tokenCount(reported: unknown): number | null {
  return typeof reported === "number" && reported >= 0 && reported < 2 ** 31 ? Math.round(reported) : null;
}

export function chargeFor(endpoint: Endpoint, model: string | null, usage?: Usage): Charge {
  const { inputTokens = null, outputTokens = null, cachedTokens = null } = usage ?? {};
  const listing = endpoint.models.find(({ name }) => name === model);
  const { inputPrice = null, outputPrice = null, cachedPrice = null } = listing ?? {};

  let costUsd = endpoint.isFree ? 0 : null;
  if (inputTokens !== null && outputTokens !== null && inputPrice !== null && outputPrice !== null) {
    const cached = Math.min(cachedTokens ?? 0, inputTokens);
    costUsd =
      ((inputTokens - cached) * inputPrice +
        cached * (cachedPrice ?? inputPrice) +
        outputTokens * outputPrice) /
      1e6;
  }
  return {
    connectionId: endpoint.id,
    model,
    inputTokens,
    outputTokens,
    cachedTokens,
    inputPrice,
    outputPrice,
    cachedPrice,
    costUsd,
  };
}

export function isPriced(endpoint: Endpoint, model: string | null): boolean {
  return chargeFor(endpoint, model).inputPrice !== null;
}

/** The totals of all the calls of one attempt. If one value is unknown, so is its total. */
export function totalsOf(charges: Pick<Charge, "inputTokens" | "outputTokens" | "costUsd">[]) {
  const total = (key: "inputTokens" | "outputTokens" | "costUsd") => {
    const known = charges.map((charge) => charge[key]).filter((count) => count !== null);
    return known.length > 0 && known.length === charges.length ? sum(known) : null;
  };
  const tokens = (key: "inputTokens" | "outputTokens") => tokenCount(total(key));
  return {
    inputTokens: tokens("inputTokens"),
    outputTokens: tokens("outputTokens"),
    costUsd: total("costUsd"),
  };
}

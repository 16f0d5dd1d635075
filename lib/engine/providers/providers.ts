import { connectionKind, type ProviderKind } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import type { Endpoint } from "../calls/endpoint";
import { anthropic } from "./anthropic";
import { azure } from "./azure";
import { google } from "./google";
import { openai } from "./openai";
import type { Provider } from "./provider";

const PROVIDERS: Record<ProviderKind, Provider> = { openai, anthropic, google, azure };

export function providerOf({ kind, name }: Endpoint): Provider {
  if (connectionKind(kind).servesModels) return PROVIDERS[kind as ProviderKind];
  throw invalid(`${name} is an HTTP app, not a model provider.`, "model.connection");
}

import type { Json } from "@/lib/core/values/json";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import type { Streamed } from "./format";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

const FORMATS = [aiSdk, openAiResponses, openAiChat, anthropic];

/** Undefined if the events are in the app's own format. */
export function readKnownFormat(events: Json[]): Streamed | undefined {
  const format = FORMATS.find(({ recognizes }) => events.some(recognizes));
  if (!format) return undefined;

  const streamed = { text: "", reasoning: "", refusal: "", toolItems: [], usages: [], isWhole: false };
  format.read(events, streamed);
  return streamed;
}

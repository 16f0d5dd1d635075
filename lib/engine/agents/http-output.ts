import { asText, isJsonObject, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { Stream } from "./http-stream";

// Finds the output in the events of a reply, with or without the agent's output path.

const REASONING_EVENT = /reason|think|thought/i;

const TOOL_EVENT = /tool|function|argument|_call|audio|refusal/i;

/** The value at a path in each event that has one. Nulls are left out. */
export function valuesAt(events: Json[], path: string | undefined): Json[] {
  if (path === undefined) return [];
  return events.map((event) => valueAtPath(event, path) ?? null).filter((value) => value !== null);
}

const join = (pieces: Json[]) => pieces.map((piece) => asText(piece)).join("");

const whole = (pieces: Json[]) => (pieces.length > 1 ? join(pieces) : pieces[0]);

/** Apps send reasoning and tools' arguments under the same field as text, and tell them apart by the event's name. */
export function outputAtPath({ events, names, trailing }: Stream, path: string) {
  const named = (pattern: RegExp) => events.filter((_, index) => pattern.test(names?.[index] ?? ""));
  const ofReasoning = new Set(named(REASONING_EVENT));
  const ofTools = new Set(named(TOOL_EVENT));
  const pieces = valuesAt(
    events.filter((event) => !ofReasoning.has(event) && !ofTools.has(event)),
    path,
  );

  // Some apps give the whole answer once more in the event that ends the stream.
  const closing = trailing && valuesAt(events.slice(-1), path)[0];
  if (pieces.length > 1 && closing === join(pieces.slice(0, -1))) pieces.pop();

  // An app's answer may be what a tool gave, but never a piece of a call.
  const toolOutputs = () => valuesAt(named(/tool.*(output|result)/i), path);
  return {
    output: whole(pieces.length > 0 ? pieces : toolOutputs()),
    reasoning: join(valuesAt([...ofReasoning], path)),
  };
}

/** Whether the agent needs an output path: JSON events, joined together, would be neither text nor JSON. */
export function needsPath({ events, texts = [] }: Stream): boolean {
  return texts.length > 1 && events.filter(isJsonObject).length >= texts.length;
}

export function outputWithoutPath({ events, texts }: Stream): Json | undefined {
  return whole(texts ?? valuesAt(events, ""));
}

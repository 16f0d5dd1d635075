import type { Json } from "@/lib/core/values/json";
import { listAt, textAt, valueAtPath } from "@/lib/core/values/json-path";
import { usageOf } from "../../calls/usage";
import { openai } from "../../providers/openai";
import type { StreamFormat } from "./format";

/** A call comes in parts that share an `index`. The first has its name, and each has some of its arguments. */
export function joinCallParts(parts: Json[]): Json[] {
  const calls: Json[] = [];
  const open = new Map<Json | undefined, { name: Json; arguments: string }>();

  for (const part of parts) {
    const [index, name, piece = ""] = ["index", "function.name", "function.arguments"].map(
      (path) => valueAtPath(part, path) ?? undefined,
    );
    const begun = open.get(index);
    if (index === undefined || typeof piece !== "string") calls.push(part);
    else if (begun && !name) begun.arguments += piece;
    else {
      const call = { id: valueAtPath(part, "id") ?? null, name: name ?? "Tool", arguments: piece };
      open.set(index, call);
      calls.push(call);
    }
  }
  return calls;
}

/** Mistral's reasoning models give a list of parts in place of a text. */
function contentOf(delta: Json): { text: string; reasoning: string } {
  if (!Array.isArray(valueAtPath(delta, "content"))) return { text: textAt(delta, "content"), reasoning: "" };
  const joined = (parts: Json[]) =>
    parts.map((part) => (typeof part === "string" ? part : textAt(part, "text"))).join("");
  const parts = listAt(delta, "content");
  return {
    text: joined(parts.filter((part) => textAt(part, "type") === "text")),
    reasoning: joined(parts.flatMap((part) => listAt(part, "thinking"))),
  };
}

export const openAiChat: StreamFormat = {
  recognizes: (event) => valueAtPath(event, "choices[0].delta") !== undefined,

  read(events, streamed) {
    const parts: Json[] = [];
    // Some servers give the usage so far in every event, so the last of each answer counts.
    const usages = new Map<string, Json>();

    for (const event of events) {
      const usage = valueAtPath(event, "usage");
      if (usage) usages.set(textAt(event, "id"), usage);

      const choice = listAt(event, "choices").find((each) => !valueAtPath(each, "index")) ?? null;
      const delta = valueAtPath(choice, "delta") ?? null;
      const isResult = textAt(delta, "role") === "tool";
      const { text, reasoning } = contentOf(isResult ? null : delta);
      streamed.text += text;
      streamed.refusal += textAt(delta, "refusal");
      streamed.reasoning += reasoning || textAt(delta, "reasoning_content") || textAt(delta, "reasoning");
      parts.push(...(isResult ? [delta] : listAt(delta, "tool_calls")));

      const reason = textAt(choice, "finish_reason");
      if (reason) streamed.finishReason = reason;
      if (reason || text) streamed.isWhole = !!reason;
    }
    streamed.toolItems = joinCallParts(parts);
    streamed.usages = [...usages.values()].map((usage) => usageOf(openai.usage, usage));
  },
};

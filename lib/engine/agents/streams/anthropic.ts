import { isJsonObject, type Json, type JsonObject } from "@/lib/core/values/json";
import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import { usageOf } from "../../calls/usage";
import { anthropic as provider } from "../../providers/anthropic";
import type { StreamFormat } from "./format";

/** A later event gives null for a count that has not changed. */
const countsIn = (usage: Json | undefined) =>
  Object.fromEntries(Object.entries(isJsonObject(usage) ? usage : {}).filter(([, count]) => count !== null));

export const anthropic: StreamFormat = {
  recognizes: (event) => /^content_block_(start|delta)$/.test(textAt(event, "type")),

  read(events, streamed) {
    const calls = new Map<string, JsonObject>();
    let usage: JsonObject = {};

    for (const event of events) {
      const type = textAt(event, "type");
      const index = textAt(event, "index");
      const block = valueAtPath(event, "content_block");

      if (type === "message_start") {
        streamed.isWhole = false;
        usage = countsIn(valueAtPath(event, "message.usage"));
      }
      if (type === "content_block_start" && isJsonObject(block)) {
        const blockType = textAt(block, "type");
        if (blockType === "text") streamed.text += textAt(block, "text");
        if (blockType.endsWith("tool_result")) streamed.toolItems.push({ ...block, type: "tool_result" });
        if (blockType.endsWith("tool_use")) {
          const call = { ...block };
          calls.set(index, call);
          streamed.toolItems.push(call);
        }
      }
      if (type === "content_block_delta") {
        streamed.text += textAt(event, "delta.text");
        streamed.reasoning += textAt(event, "delta.thinking");
        const call = calls.get(index);
        const piece = textAt(event, "delta.partial_json");
        if (call && piece) call.arguments = textAt(call, "arguments") + piece;
      }
      if (type === "message_delta") {
        streamed.finishReason = textAt(event, "delta.stop_reason");
        usage = { ...usage, ...countsIn(valueAtPath(event, "usage")) };
      }
      if (type === "message_stop") {
        streamed.isWhole = true;
        streamed.usages.push(usageOf(provider.usage, usage));
      }
    }
  },
};

import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";
import { usageOf } from "../../calls/usage";
import { openai } from "../../providers/openai";
import type { StreamFormat } from "./format";

export const openAiResponses: StreamFormat = {
  recognizes: (event) => /^response\.(created|completed|output_|reasoning)/.test(textAt(event, "type")),

  read(events, streamed) {
    for (const event of events) {
      const type = textAt(event, "type");
      const delta = textAt(event, "delta");

      if (type === "response.created") streamed.isWhole = false;
      if (type === "response.output_text.delta") streamed.text += delta;
      if (type === "response.refusal.delta") streamed.refusal += delta;
      if (/^response\.reasoning\w*\.delta$/.test(type)) streamed.reasoning += delta;

      const itemType = type === "response.output_item.done" ? textAt(event, "item.type") : "";
      const item = valueAtPath(event, "item") ?? null;
      // A built-in tool, such as web search, has no name but its type.
      if (/_call$/.test(itemType) && !textAt(item, "name"))
        streamed.toolItems.push({ name: itemType.replace(/_call$/, ""), arguments: item });
      else if (/_call(_output)?$/.test(itemType)) streamed.toolItems.push(item);

      if (!/^response\.(completed|incomplete|failed)$/.test(type)) continue;
      streamed.isWhole = true;
      streamed.usages.push(usageOf(openai.usage, valueAtPath(event, "response.usage")));
      streamed.finishReason = textAt(event, "response.incomplete_details.reason") || type;
      if (type === "response.failed") {
        const message = `The stream reported an error: ${clip(textAt(event, "response.error"), 500)}`;
        streamed.failure = { code: "provider_error", message };
      }
    }
  },
};

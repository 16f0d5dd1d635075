import { isJsonObject } from "@/lib/core/values/json";
import { textAt } from "@/lib/core/values/json-path";
import type { StreamFormat } from "./format";

/** The AI SDK's UI message stream. It reports no usage. */
export const aiSdk: StreamFormat = {
  recognizes: (event) => /^(start-step|(text|reasoning|tool-input)-\w+)$/.test(textAt(event, "type")),

  read(events, streamed) {
    let isInText = false;
    for (const event of events.filter(isJsonObject)) {
      const { type, toolCallId = null, toolName = null, input = null, output = null } = event;
      const delta = textAt(event, "delta") || textAt(event, "text") || textAt(event, "textDelta");
      const result = { type: "tool-result", toolCallId };

      if (type === "text-delta") streamed.text += delta;
      if (type === "text-delta" || type === "text-end") isInText = type === "text-delta";
      if (type === "reasoning-delta") streamed.reasoning += delta;
      if (type === "tool-input-available" || type === "tool-input-error")
        streamed.toolItems.push({ toolCallId, toolName, input });
      if (type === "tool-output-available") streamed.toolItems.push({ ...result, output });
      if (type === "tool-output-error" || type === "tool-input-error")
        streamed.toolItems.push({ ...result, error: textAt(event, "errorText") || "It failed." });
      if (type === "tool-output-denied") streamed.toolItems.push({ ...result, error: "It was denied." });
      if (type === "abort") streamed.finishReason = "abort";
      if (type === "finish" || type === "abort") streamed.isWhole = true;
      // Here "other" is any reason that the SDK has no name for, such as `eos`.
      if (type === "finish" && event.finishReason !== "other")
        streamed.finishReason ??= textAt(event, "finishReason");
    }
    // The SDK sends [DONE] however its stream closed. An app that writes its own events may send no `finish`.
    if (isInText && !streamed.isWhole)
      streamed.failure = { code: "stream_cut", message: "The stream stopped in the middle of its text." };
  },
};

import { partsOf, textsOf } from "@/lib/core/trace/spans";
import { isJsonObject, tryParseJson } from "@/lib/core/values/json";
import { clip } from "@/lib/core/values/text";
import { readAssayEvent } from "./events/assay";
import { readClaudeEvent } from "./events/claude";
import { readCodexEvent } from "./events/codex";
import type { EventState } from "./events/event-state";

const EVENT_READERS = { claude: readClaudeEvent, codex: readCodexEvent, assay: readAssayEvent };

/** Reads lines as they come, in pieces of any size. A line that is not an event is only logged. */
export function eventStream(format: keyof typeof EVENT_READERS, log: (text: string) => void) {
  const state: EventState = { spans: [], turns: new Set(), calls: new Map(), isWhole: false };
  let rest = "";

  function readLine(line: string) {
    const event = tryParseJson(line.replace(/^\ufeff/, ""));
    const before = state.spans.length;
    if (!isJsonObject(event)) return void (line.trim() && log(`${line}\n`));
    EVENT_READERS[format](event, state);
    for (const { span } of state.spans.slice(before)) {
      if (span.code === "message") log(`${textsOf(span.output).join("")}\n`);
      for (const { name, text } of partsOf(span.input, "tool_call")) log(`> ${name} ${clip(text, 300)}\n`);
    }
  }

  return {
    state,
    add(text: string) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach(readLine);
    },
    end: () => readLine(rest),
  };
}

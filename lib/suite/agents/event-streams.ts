import { isJsonObject, tryParseJson } from "@/lib/core/values/json";
import { clip } from "@/lib/core/values/text";
import { readAssayEvent } from "./events/assay";
import { readClaudeEvent } from "./events/claude";
import { readCodexEvent } from "./events/codex";
import type { Reading } from "./events/reading";

const EVENT_READERS = { claude: readClaudeEvent, codex: readCodexEvent, assay: readAssayEvent };

/** Reads lines as they come, in pieces of any size. A line that is not an event is only logged. */
export function eventStream(format: keyof typeof EVENT_READERS, log: (text: string) => void) {
  const reading: Reading = { trace: [], turns: new Set(), calls: new Map(), isWhole: false };
  let rest = "";

  function readLine(line: string) {
    const [event, before] = [tryParseJson(line.replace(/^\ufeff/, "")), reading.trace.length];
    if (!isJsonObject(event)) return void (line.trim() && log(`${line}\n`));
    EVENT_READERS[format](event, reading);
    for (const { kind, title, detail = "" } of reading.trace.slice(before)) {
      if (kind === "message" || kind === "tool_call")
        log(kind === "message" ? `${detail}\n` : `> ${title} ${clip(detail, 300)}\n`);
    }
  }

  return {
    reading,
    add(text: string) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach(readLine);
    },
    end: () => readLine(rest),
  };
}

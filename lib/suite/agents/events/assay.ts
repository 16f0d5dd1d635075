import { asText, own, type Json } from "@/lib/core/values/json";
import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import { tokenCount } from "@/lib/engine/calls/charge";
import { noteCall, noteResult, price, say, type Reader } from "./event-state";

// Assay's own events, as docs/coding-agents.md describes them.

const CALLS: Record<string, (event: Json) => [name: string, given: Json | undefined]> = {
  tool: (event) => [textAt(event, "name"), valueAtPath(event, "arguments")],
  skill: (event) => ["Skill", { skill: textAt(event, "name") }],
  command: (event) => ["Bash", { command: textAt(event, "command") }],
  write: (event) => ["Write", { file_path: textAt(event, "path") }],
};

export const readAssayEvent: Reader = (event, state) => {
  const type = textAt(event, "type");
  const call = own(CALLS, type)?.(event);
  if (call) {
    const id = `call ${state.calls.size}`;
    const result = valueAtPath(event, "result");
    const hasFailed = valueAtPath(event, "failed") === true;
    noteCall(state, id, ...call);
    state.turns.add(id);
    if (result !== undefined || hasFailed) noteResult(state, id, asText(result ?? ""), hasFailed);
  }
  if (type === "message") say(state, textAt(event, "text"));
  if (type !== "result") return;

  const count = (key: string) => tokenCount(valueAtPath(event, key));
  state.isWhole = true;
  state.output = valueAtPath(event, "output") ?? state.output;
  state.context = valueAtPath(event, "context") ?? undefined;
  state.usage = {
    inputTokens: count("inputTokens"),
    outputTokens: count("outputTokens"),
    cachedTokens: null,
    costUsd: price(valueAtPath(event, "costUsd")),
  };
};

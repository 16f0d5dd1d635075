// Reads chat messages as OpenAI, Anthropic, Google and ShareGPT write them, into the one form that Assay keeps.
import { toolCallsIn } from "../trace/tool-call";
import { asText, isJsonObject, tryParseJson, type Json, type JsonObject } from "../values/json";

export type GivenCall = { id: string; type: "function"; function: { name: string; arguments: string } };

/** In the form of OpenAI's Chat Completions, which most apps take. */
export type Message =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; tool_calls?: GivenCall[] }
  | { role: "tool"; content: string; tool_call_id: string; name: string };

/** `call` is an assistant message that holds nothing but a tool call. */
type Speaker = Message["role"] | "call";

const SPEAKERS = new Map<Json | undefined, Speaker>([
  ...["system", "developer"].map((name) => [name, "system"] as const),
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["assistant", "gpt", "chatgpt", "ai", "bot", "model"].map((name) => [name, "assistant"] as const),
  ...["tool", "function", "observation", "function_call_output"].map((name) => [name, "tool"] as const),
  ["function_call", "call"],
]);

export function speakerNamed(name: Json | undefined): Speaker | undefined {
  return typeof name === "string" ? SPEAKERS.get(name.toLowerCase()) : undefined;
}

const speakerOf = ({ role, from, type }: JsonObject) => speakerNamed(role ?? from ?? type ?? "user");

/** Whether the value names a speaker, as a message does and a plain record does not. */
export function isMessage(value: Json): boolean {
  if (!isJsonObject(value) || (value.role ?? value.from ?? value.type ?? null) === null) return false;
  const keys = ["content", "value", "parts", "tool_calls", "function_call", "call_id"];
  return speakerOf(value) !== undefined && keys.some((key) => key in value);
}

/** The error's message completes the sentence "The message …". */
class Unreadable extends Error {}

const TEXT_PARTS: Json[] = ["text", "input_text", "output_text"];

/** A model's reasoning is no part of what it said. */
const REASONING_PARTS: Json[] = ["thinking", "redacted_thinking", "reasoning"];

class Transcript {
  readonly messages: Message[] = [];
  #unanswered: GivenCall[] = [];
  #callCount = 0;

  add(given: Json): void {
    const item = typeof given === "string" ? { content: given } : given;
    if (!isJsonObject(item)) throw new Unreadable("is neither a text nor a message");
    if (REASONING_PARTS.includes(item.type ?? null)) return;

    const speaker = speakerOf(item);
    if (!speaker) throw new Unreadable("has a role that is not known");
    const content = item.content ?? item.value ?? item.parts ?? item.output ?? null;
    if (speaker === "tool") return this.#addResult(item, content);
    if (speaker === "call") {
      const calls = typeof content === "string" ? (tryParseJson(content) ?? null) : item;
      return [calls].flat().forEach((call) => this.#addCall(call));
    }

    const calls = [item.tool_calls ?? item.function_call ?? []].flat();
    if (content === null && calls.length === 0) throw new Unreadable("has no content");
    this.#addParts(speaker, [content ?? [], calls.map((call) => ({ functionCall: call }))].flat());
  }

  #addParts(role: "system" | "user" | "assistant", parts: Json[]): void {
    const texts: string[] = [];
    const calls: Json[] = [];
    for (const part of parts) {
      if (!isJsonObject(part)) texts.push(asText(part));
      else if (REASONING_PARTS.includes(part.type ?? null)) continue;
      else if (typeof part.text === "string" && TEXT_PARTS.includes(part.type ?? "text"))
        texts.push(part.text);
      else if (part.type === "tool_use" || part.functionCall) calls.push(part.functionCall ?? part);
      else if (part.type === "tool_result") this.#addResult(part, part.content ?? "");
      else if (isJsonObject(part.functionResponse))
        this.#addResult(part.functionResponse, part.functionResponse.response ?? "");
      else throw new Unreadable("holds something other than text and tool calls, such as an image");
    }

    if (texts.length > 0 || calls.length > 0) this.messages.push({ role, content: texts.join("\n") });
    for (const call of calls) this.#addCall(call);
  }

  #addCall(given: Json): void {
    const [call] = toolCallsIn([given], () => {
      throw new Unreadable("has a tool call with no name");
    });
    if (!call) return;

    const id = isJsonObject(given) ? (given.call_id ?? given.id) : undefined;
    const added: GivenCall = {
      id: asText(id ?? `call_${++this.#callCount}`),
      type: "function",
      function: { name: call.name, arguments: asText(call.arguments) },
    };
    const last = this.messages.at(-1);
    if (last?.role === "assistant") (last.tool_calls ??= []).push(added);
    else this.messages.push({ role: "assistant", content: "", tool_calls: [added] });
    this.#unanswered.push(added);
  }

  /** Pairs a result with the call that has its id or, if it has no id, with the first unanswered call. */
  #addResult(item: JsonObject, content: Json): void {
    const id = item.tool_call_id ?? item.tool_use_id ?? item.call_id ?? null;
    const call = this.#unanswered.find((open) => id === null || open.id === asText(id));
    if (!call) throw new Unreadable("is the result of a tool that no earlier message calls");

    this.#unanswered = this.#unanswered.filter((open) => open !== call);
    this.messages.push({
      role: "tool",
      content: resultText(content),
      tool_call_id: call.id,
      name: call.function.name,
    });
  }
}

function resultText(content: Json): string {
  const texts = [content ?? ""]
    .flat()
    .map((part) => (isJsonObject(part) && part.type === "text" ? part.text : null));
  return texts.length > 0 && texts.every((text) => typeof text === "string")
    ? texts.join("\n")
    : asText(content ?? "");
}

/** A plain string counts as a user message. `fault` says which message cannot be read, and why. */
export function readMessages(list: Json[]): { messages: Message[] } | { fault: string } {
  const transcript = new Transcript();
  for (const [index, item] of list.entries()) {
    try {
      transcript.add(item);
    } catch (error) {
      if (error instanceof Unreadable) return { fault: `message ${index + 1} ${error.message}` };
      throw error;
    }
  }
  return { messages: transcript.messages };
}

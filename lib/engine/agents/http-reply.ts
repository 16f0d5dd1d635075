import { asText, stringifyJson, tryParseJson, valueAtPath, type Json } from "@/lib/core/json";
import type { AgentConfigOf } from "@/lib/core/schemas/agent";
import { quote } from "@/lib/core/text";
import { toolCallsIn } from "@/lib/core/tool-call";
import { stepsOfToolCalls } from "@/lib/core/tool-steps";
import { failure } from "../calls/answer";
import type { AppReading } from "../calls/app-call";
import { tokenCount } from "../calls/charge";
import type { Endpoint } from "../calls/endpoint";
import { hideSecrets } from "../calls/hide-secrets";
import type { HttpReply } from "../calls/problem";
import { readStream, type Stream } from "./http-stream";

type Config = AgentConfigOf<"http">;

/** What a path holds in each of the reply's events that has it. Null is nothing. */
const valuesAt = (events: Json[], path: string | undefined) =>
  path === undefined
    ? []
    : events.map((event) => valueAtPath(event, path) ?? null).filter((value) => value !== null);

/** A reply that is not a stream is read as one event. */
function eventsOf({ text, headers }: HttpReply, config: Config): Stream {
  const type = String(headers["content-type"]);
  const sent = /event-stream/i.test(type) ? "sse" : /nd-?json|jsonl/i.test(type) ? "ndjson" : undefined;
  const format = config.stream ?? sent;
  if (format) return readStream(text, format, config.streamEnd);

  const { output, context, toolCalls, session, usage } = config;
  const isJson = /json/i.test(type) || output || context || toolCalls || session || usage;
  const document = isJson ? tryParseJson(text) : text;
  if (document === undefined)
    return { events: [], fault: { code: "unreadable_reply", message: "The reply is not valid JSON." } };
  return { events: [document] };
}

/** OpenAI streams a call in parts that share an `index`. The first has its name, and each has some of its arguments. */
function joinDeltas(parts: Json[]): Json[] {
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

export function readAppReply(reply: HttpReply, config: Config, endpoint: Endpoint): AppReading {
  const { events, texts, trailing, fault } = eventsOf(reply, config);
  const last = (path: string | undefined) => valuesAt([...events, ...(trailing ?? [])], path).at(-1);
  const usage = config.usage && {
    inputTokens: tokenCount(last(config.usage.input)),
    outputTokens: tokenCount(last(config.usage.output)),
  };

  const pieces = config.output === undefined && texts ? texts : valuesAt(events, config.output ?? "");
  const join = (some: Json[]) => some.map((piece) => asText(piece)).join("");
  // Some apps give the whole answer once more in the event that ends the stream.
  const closing =
    trailing && config.output !== undefined ? valuesAt(events.slice(-1), config.output)[0] : undefined;
  if (pieces.length > 1 && closing === join(pieces.slice(0, -1))) pieces.pop();
  const joined = pieces.length > 1 ? join(pieces) : undefined;
  // A secret that came in pieces shows only once they are joined.
  const safe = joined && hideSecrets(joined, endpoint, true);
  const output = safe ?? pieces[0];

  const calls = toolCallsIn(joinDeltas(valuesAt(events, config.toolCalls).flat()));
  // An app that leaves its calls out made none, unless it was its context that was to be graded.
  const areCallsKnown = calls.length > 0 || (config.toolCalls !== undefined && config.context === undefined);
  const reading = {
    usage,
    shown: safe === joined ? reply.text : "It is not kept, since it holds a secret.",
    steps: stepsOfToolCalls(areCallsKnown ? calls : undefined),
  };

  if (fault) return { ...reading, answer: { failure: fault } };
  if (output === undefined) {
    const message = config.output
      ? `The reply has nothing at ${quote(config.output)}.`
      : "The reply is null or empty.";
    return { ...reading, answer: failure("no_output", message) };
  }

  const contexts = valuesAt(events, config.context);
  // Passages may come in several events, or be repeated in each.
  const distinct = () => [...new Map(contexts.flat().map((item) => [stringifyJson(item), item])).values()];
  return {
    ...reading,
    answer: {
      output,
      context: contexts.length > 1 ? distinct() : contexts[0],
      sessionId: last(config.session),
    },
  };
}

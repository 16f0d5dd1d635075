import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";

/** What every reply reports. The cached tokens are part of the input, and the reasoning part of the output. */
export const USAGE = { input: 100, cached: 60, output: 20, reasoning: 5 };

let idCount = 0;

const newId = (prefix) => `${prefix}_${++idCount}`;

function anthropicEvents({ model }, { text, tool, input, ending }) {
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: newId("toolu"), name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const usage = {
    input_tokens: USAGE.input - USAGE.cached,
    cache_read_input_tokens: USAGE.cached,
    output_tokens: 1,
  };
  const message = { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: ending ?? (tool ? "tool_use" : "end_turn") },
      usage: { output_tokens: USAGE.output },
    },
    { type: "message_stop" },
  ];
}

function openAiEvents(_, { text, tool, input, ending }) {
  const call =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  const item = tool
    ? { ...call, call_id: newId("call"), name: tool }
    : { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
  const response = {
    id: newId("resp"),
    usage: {
      input_tokens: USAGE.input,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens: USAGE.output,
      output_tokens_details: { reasoning_tokens: USAGE.reasoning },
      total_tokens: USAGE.input + USAGE.output,
    },
  };
  return [
    { type: "response.created", response: { id: response.id } },
    { type: "response.output_item.done", item },
    ending
      ? { type: "response.incomplete", response: { ...response, incomplete_details: { reason: ending } } }
      : { type: "response.completed", response },
  ];
}

const EVENTS = { "/v1/messages": anthropicEvents, "/v1/responses": openAiEvents };

/**
 * Streams `replies` in order to Claude Code or Codex, and then the last one again. Each is a text,
 * `{text, ending}`, a call `{tool, input}`, or an error `{status, error}`.
 */
export async function startScriptedModel(replies) {
  const requests = [];

  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming);
    const eventsOf = incoming.method === "POST" && EVENTS[incoming.url.split("?")[0]];
    if (!eventsOf) return response.writeHead(404).end();

    const next = replies[requests.length] ?? replies.at(-1);
    const reply = typeof next === "string" ? { text: next } : next;
    requests.push(raw);
    if (reply.error) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ type: "error", error: reply.error }));
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(JSON.parse(raw), reply))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";

const FINISH = {
  openai: { stop: "stop", length: "length", filtered: "content_filter" },
  anthropic: { stop: "end_turn", length: "max_tokens", filtered: "refusal" },
  google: { stop: "STOP", length: "MAX_TOKENS", filtered: "SAFETY" },
};

/** How each API lays out a prompt and a reply. Every reply reports 100 tokens in and 20 out. */
const DIALECTS = {
  openai: {
    prompt: (body) => body.messages.at(-1).content,
    reply: ({ text, finish, reasoning }) => ({
      id: "chatcmpl-1",
      object: "chat.completion",
      choices: [
        {
          index: 0,
          finish_reason: finish,
          message: { role: "assistant", content: text, reasoning_content: reasoning },
        },
      ],
      usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
    }),
  },
  anthropic: {
    prompt: (body) => body.messages.at(-1).content[0].text,
    reply: ({ text, finish, reasoning }) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      content: [
        reasoning && { type: "thinking", thinking: reasoning, signature: "s" },
        text && { type: "text", text },
      ].filter(Boolean),
      stop_reason: finish,
      usage: { input_tokens: 100, output_tokens: 20 },
    }),
  },
  google: {
    prompt: (body) => body.contents.at(-1).parts[0].text,
    reply: ({ text, finish }) => ({
      candidates: [{ content: { role: "model", parts: text ? [{ text }] : [] }, finishReason: finish }],
      usageMetadata: {
        promptTokenCount: 100,
        candidatesTokenCount: 15,
        thoughtsTokenCount: 5,
        totalTokenCount: 120,
      },
    }),
  },
};

function dialectOf(path) {
  if (path.includes("/chat/completions")) return "openai";
  if (path.endsWith("/messages")) return "anthropic";
  return path.includes(":generateContent") ? "google" : undefined;
}

export const never = () => new Promise(() => {});

/**
 * A model provider and an app in one, on loopback. `answer` gets each request and gives a reply's text,
 * `{text, finish, reasoning}`, a raw `{status, headers, body}`, or `{hangUp: true}`.
 */
export async function startProvider(answer = ({ prompt }) => prompt) {
  const provider = { url: "", answer, requests: [], inFlight: 0, mostInFlight: 0, close };

  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => "");
    const body = raw ? JSON.parse(raw) : undefined;
    const dialect = body && dialectOf(incoming.url);
    const { method, url: path, headers } = incoming;
    const request = {
      method,
      path,
      headers,
      raw,
      body,
      prompt: dialect && DIALECTS[dialect].prompt(body),
      at: Date.now(),
    };

    provider.requests.push(request);
    provider.mostInFlight = Math.max(provider.mostInFlight, ++provider.inFlight);
    const given = await provider.answer(request);
    provider.inFlight--;

    const reply = typeof given === "object" ? given : { text: given ?? "" };
    if (reply.hangUp) return response.destroy();

    const content =
      "body" in reply || !dialect
        ? (reply.body ?? reply.text)
        : DIALECTS[dialect].reply({ ...reply, finish: FINISH[dialect][reply.finish ?? "stop"] });
    const isText = typeof content === "string";
    response.writeHead(reply.status ?? 200, {
      "content-type": isText ? "text/plain" : "application/json",
      ...reply.headers,
    });
    response.end(isText ? content : JSON.stringify(content));
  });

  async function close() {
    server.close();
    server.closeAllConnections();
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  provider.url = `http://127.0.0.1:${server.address().port}`;
  return provider;
}

/** A promise that the test settles, to hold replies back until it is ready for them. */
export function latch() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

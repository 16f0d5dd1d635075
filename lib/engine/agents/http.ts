import { forField, invalid } from "@/lib/core/errors";
import { stringifyJson, tryParseJson, valueAtPath, type JsonObject } from "@/lib/core/json";
import type { AgentConfigOf } from "@/lib/core/schemas/agent";
import { clip, quote } from "@/lib/core/text";
import type { Answer } from "../calls/call";
import type { Endpoint } from "../calls/endpoint";
import type { HttpReply } from "../calls/problem";
import { readDocument } from "../document";
import { compileDocument } from "../template";
import type { CalledAgent, Turn } from "./agent";

export function appHeaders({ apiKey }: Endpoint): Record<string, string> {
  return { accept: "application/json, text/plain", ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}) };
}

export function httpAgent(config: AgentConfigOf<"http">, endpoint: Endpoint): CalledAgent {
  if (endpoint.kind !== "http")
    throw invalid(`${endpoint.name} is a model provider, not an HTTP app.`, "connection");

  const url = urlOf(endpoint.baseUrl, config.path);
  const headers = { ...appHeaders(endpoint), "content-type": "application/json" };
  const { body: document } = config;
  const bodyOf =
    document === undefined ? undefined : forField("body", () => compileDocument(readDocument(document)));

  return {
    endpoint,
    prepare(input, turn) {
      const scope = turn ? { ...input, ...turnFields(turn) } : input;
      const body = stringifyJson(bodyOf ? bodyOf(scope) : scope);
      if (
        turn &&
        bodyOf &&
        body === stringifyJson(bodyOf({ ...input, ...turnFields({ ...turn, text: `${turn.text}.` }) }))
      ) {
        throw invalid("It is a conversation, so the body must include {{turn}} or {{messages}}.");
      }

      return {
        endpoint,
        model: null,
        async run(send) {
          const reply = await send({ method: "POST", url, headers, body });
          return {
            answer: answerOf(reply, config),
            steps: [{ kind: "response", title: `HTTP ${reply.status}`, detail: clip(reply.text, 20_000) }],
          };
        },
      };
    },
  };
}

function turnFields({ text, history, conversationId }: Turn): JsonObject {
  return { turn: text, messages: [...history, { role: "user", content: text }], conversationId };
}

/** The admin chose where the connection's key may go, so a path cannot climb out of its base URL. */
function urlOf(baseUrl: string, path: string | undefined): string {
  if (path === undefined) return baseUrl;

  const base = new URL(`${baseUrl}/`).href;
  const url = new URL(base + path.replace(/^\/+/, "")).href;
  if (/^https?:/i.test(path) || !url.startsWith(base) || /\.\.(%2f|%5c)/i.test(url)) {
    throw invalid("Enter a path below the connection's base URL, such as /answer.", "path");
  }
  return url;
}

function answerOf({ text, headers }: HttpReply, config: AgentConfigOf<"http">): Answer {
  const isJson = /json/i.test(String(headers["content-type"]));
  const document = isJson || config.output || config.context ? tryParseJson(text) : text;
  if (document === undefined)
    return { failure: { code: "unreadable_reply", message: "The reply is not valid JSON." } };

  // The empty text is an output. Null, like a missing field, is none.
  const output = valueAtPath(document, config.output ?? "") ?? undefined;
  if (output === undefined) {
    const message = config.output
      ? `The reply has nothing at ${quote(config.output)}.`
      : "The reply is null.";
    return { failure: { code: "no_output", message } };
  }
  return {
    output,
    context: config.context === undefined ? undefined : valueAtPath(document, config.context),
  };
}

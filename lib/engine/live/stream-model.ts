import { createParser } from "eventsource-parser";
import { parseJson, stringifyJson, tryParseJson, type Json, type JsonObject } from "@/lib/core/values/json";
import { textAt, valueAtPath } from "@/lib/core/values/json-path";
import type { Endpoint, HttpReply, HttpRequest } from "../calls/endpoint";
import { reasonIn } from "../calls/error-body";
import { hideSecrets } from "../calls/hide-secrets";
import type { Send } from "../calls/transport";
import { chargedFailure } from "../calls/wire";
import { providerOf } from "../providers/providers";
import { chat } from "./formats/chat";
import { gemini } from "./formats/gemini";
import { messages } from "./formats/messages";
import { responses } from "./formats/responses";

const FORMATS = [chat, responses, messages, gemini];

function eventParser(onEvent: (event: Json) => void) {
  return createParser({ onEvent: ({ data }) => onEvent(tryParseJson(data) ?? null) });
}

/** Empty if the server answered in one piece after all. */
function eventsIn(text: string): Json[] {
  const events: Json[] = [];
  eventParser((event) => events.push(event)).feed(`${text}\n\n`);
  return events;
}

/** Sends a model's request as a streaming one, where its API has that, and gives the reply as if it had not been. */
export async function streamModel(
  endpoint: Endpoint,
  request: HttpRequest,
  send: Send,
  onText: (piece: string) => void,
): Promise<HttpReply> {
  const format = FORMATS.find(({ path }) => path.test(new URL(request.url).pathname));
  if (!format || !request.body) return send(request);

  const { url, body } = format.ask(request.url, parseJson(request.body) as JsonObject, providerOf(endpoint));
  const decoder = new TextDecoder();
  const parser = eventParser((event) => onText(format.textOf(event)));
  const onData = (chunk: Buffer) => parser.feed(decoder.decode(chunk, { stream: true }));
  const reply = await send({ ...request, url, body: stringifyJson(body), onData });

  const events = eventsIn(reply.text);
  if (events.length === 0) return reply;
  const error = events.find(
    (event) =>
      valueAtPath(event, "error") ||
      valueAtPath(event, "choices[0].error") ||
      textAt(event, "type") === "error",
  );
  if (error) {
    const reason = reasonIn(
      hideSecrets(stringifyJson(valueAtPath(error, "choices[0].error") ?? error), endpoint),
    );
    throw chargedFailure("provider_error", `The provider reported an error: ${reason}`);
  }

  const whole = format.join(events);
  if (!whole) throw chargedFailure("stream_cut", `${endpoint.name} stopped before its answer was complete.`);
  return { ...reply, text: stringifyJson(whole) };
}

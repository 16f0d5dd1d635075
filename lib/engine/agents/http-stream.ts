import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Failure, FailureCode } from "@/lib/core/experiment/attempts";
import { asText, isJsonObject, tryParseJson, type Json } from "@/lib/core/values/json";
import { isPath, valueAtPath } from "@/lib/core/values/json-path";
import { clip, linesOf, quote, withLineFeeds } from "@/lib/core/values/text";

export interface Stream {
  /** Each event's data, as JSON where it is that. */
  events: Json[];
  /** For each event: its name, `type`, `event` and speaker, in one text. */
  names?: string[];
  /** The pieces of the output, for an agent that has no output path. */
  texts?: string[];
  /** The events after the end marker, where usage often comes. */
  trailing?: Json[];
  fault?: Failure;
}

const USUAL_ENDS = ["[DONE]", "done"];

const PARSERS: Record<
  "sse" | "ndjson",
  (text: string) => { messages: EventSourceMessage[]; isCut: boolean }
> = {
  sse(text) {
    const messages: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => messages.push(message) });
    parser.feed(withLineFeeds(text));
    const whole = messages.length;
    // Many servers omit the blank line after their last event. Only an end marker shows that the stream is complete.
    parser.feed("\n\n");
    return { messages, isCut: messages.length > whole };
  },
  ndjson(text) {
    const lines = linesOf(text);
    return {
      messages: lines.map((data) => ({ data })),
      isCut: tryParseJson(lines.at(-1) ?? "0") === undefined,
    };
  },
};

/** A tool's error event does not fail the stream. */
const isErrorName = (name: unknown) =>
  typeof name === "string" && /^(?:(?:run|stream|response|message)[._-])?error$/i.test(name);

/** Reads up to the event that ends the stream. Without that event the answer may be incomplete, so the stream fails. */
export function readStream(text: string, format: keyof typeof PARSERS, end?: string | false): Stream {
  const { messages, isCut } = PARSERS[format](text);
  const markers = end === undefined ? USUAL_ENDS : end === false ? [] : [end];
  const stream = { events: [] as Json[], names: [] as string[], texts: [] as string[] };
  const failed = (code: FailureCode, message: string) => ({ ...stream, fault: { code, message } });

  for (const [index, { event, data }] of messages.entries()) {
    // The word "done" is a marker only as a name, since it can also be a piece of the answer.
    if (markers.includes(data.trim()) && (end !== undefined || data.trim() !== "done")) return stream;

    const value = tryParseJson(data);
    const fields = isJsonObject(value) ? value : {};
    const names = [event, fields.type, fields.event];
    if (fields.error || [...names, fields.object].some(isErrorName))
      return failed(
        "provider_error",
        `The stream reported an error: ${clip(asText(fields.error ?? fields.errorText ?? data), 500)}`,
      );

    const isLast = index === messages.length - 1;
    if (value === undefined && format === "ndjson" && !isLast)
      return failed("unreadable_reply", `Line ${index + 1} of the stream is not valid JSON.`);
    // An unreadable event fails the stream, since skipping it would silently lose a piece of the answer.
    if (
      value === undefined &&
      /^\{\s*"/.test(data) &&
      !isLast &&
      isJsonObject(stream.events[0] ?? tryParseJson(messages[index + 1]?.data ?? ""))
    )
      return failed("unreadable_reply", `Event ${index + 1} of the stream is not valid JSON.`);

    stream.events.push(value ?? data);
    const role = valueAtPath(fields, "choices[0].delta.role");
    stream.names.push([...names, role].filter((name) => typeof name === "string").join(" "));
    if (
      markers.some(
        (marker) =>
          names.includes(marker) || (isJsonObject(value) && isPath(marker) && valueAtPath(value, marker)),
      )
    )
      return {
        ...stream,
        trailing: messages.slice(index + 1).map((message) => tryParseJson(message.data) ?? null),
      };
    // Events with a name of their own, such as ping, are no part of the answer.
    if ((event ?? "message") === "message") stream.texts.push(format === "ndjson" ? asText(value) : data);
  }

  if (end === false && !isCut) return stream;
  const sign =
    end === false
      ? "in the middle of an event"
      : `without its end marker, ${markers.map(quote).join(" or ")}`;
  return failed("stream_cut", `The stream stopped ${sign}.`);
}

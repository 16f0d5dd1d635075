// An attempt is stored with `[key]` in place of each secret that it quotes. Its trace says which secret stood in
// which of those places, so that it can still be graded as the agent gave it.
import { invalid } from "@/lib/core/errors";
import { packContext } from "@/lib/core/trace/context";
import { packTrace } from "@/lib/core/trace/pack";
import type { Part, Trace } from "@/lib/core/trace/schema";
import type { Attribute, Span, TraceMessage } from "@/lib/core/trace/spans";
import { isJsonNumber, isJsonObject, tryParseJson, type Json } from "@/lib/core/values/json";
import type { Answer, Output } from "./calls/answer";
import type { Completed } from "./calls/call";
import { HIDDEN, secretFinder, withoutSecrets, type Secret } from "./calls/hide-secrets";

/** Returns the text that was hidden in a place, if it is still available. `name` is the secret's name. */
export type FindHidden = (place: number, name: string) => string | undefined;

/** An attempt as it may be stored or shown. */
export interface Invoked extends Omit<Completed, "secrets"> {
  trace: Trace;
  /** What stood in the place of each `[key]`. */
  hiddenTexts?: string[];
}

interface Reply {
  answer: Output;
  spans: Span[];
}

/** How many of an attempt's last replies are kept whole. A stream's raw events are many times its answer's length. */
const WHOLE_RESPONSES = 10;

/** A number cannot hold `[key]`, so one that holds a secret is stored as a string with this prefix. */
const NUMBER = "the number ";

type Change = (text: string) => string;

/** An object in which nothing changes is not copied, so that its JSON need not be written again. */
function mapTexts(value: Json, change: Change): Json {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (isJsonObject(value)) {
    const before = Object.entries(value);
    const after = before.map(([key, item]) => [change(key), mapTexts(item, change)] as const);
    const isSame = before.every(([key, item], at) => after[at]?.[0] === key && after[at][1] === item);
    return isSame ? value : Object.fromEntries(after);
  }
  if (isJsonNumber(value)) {
    const changed = change(String(value));
    return changed === String(value) ? value : NUMBER + changed;
  }
  if (typeof value !== "string") return value;

  const changed = change(value);
  const number =
    changed !== value && changed.startsWith(NUMBER) && tryParseJson(changed.slice(NUMBER.length));
  return isJsonNumber(number) ? number : changed;
}

const mapBytes = (bytes: Buffer, change: Change) => Buffer.from(change(bytes.toString("latin1")), "latin1");

/** `graded` changes what evaluators read of a span, and `other` the rest, where what is hidden need not come back. */
function mapSpan(span: Span, graded: Change, other: Change): Span {
  const { kind, code, error, finishReason, notes, request, response } = span;
  const change = kind === "tool" || code ? graded : other;
  const mapPart = ({ type, text, name, callId }: Part, role: TraceMessage["role"]): Part => {
    const by = type === "reasoning" || role === "system" ? other : change;
    return {
      type,
      text: type === "binary_file" ? mapBytes(Buffer.from(text, "base64"), by).toString("base64") : by(text),
      name: name && by(name),
      callId: callId && other(callId),
    };
  };
  const mapAttributes = (attributes: Attribute[]) =>
    attributes.map(({ name, value }) => ({ name: other(name), value: other(value) }));
  const mapMessages = (messages: TraceMessage[]) =>
    messages.map(({ role, parts }) => ({ role, parts: parts.map((part) => mapPart(part, role)) }));

  return {
    ...span,
    name: change(span.name),
    input: mapMessages(span.input),
    output: mapMessages(span.output),
    ...(span.attributes && { attributes: mapAttributes(span.attributes) }),
    ...(span.events && {
      events: span.events.map((event) => ({
        ...event,
        name: other(event.name),
        attributes: mapAttributes(event.attributes),
      })),
    }),
    error: error && other(error),
    finishReason: finishReason && other(finishReason),
    notes: notes?.map((note) => ({ ...note, text: other(note.text) })),
    request: request && { ...request, url: other(request.url), body: request.body && other(request.body) },
    response: response && { ...response, body: response.body && other(response.body) },
  };
}

/** Maps all that evaluators read, always in the same order. The places of `[key]` are counted in that order. */
function mapReply({ answer, spans }: Reply, graded: Change, other: Change): Reply {
  const output = mapTexts(answer.output, graded);
  const context = answer.context === undefined ? undefined : mapTexts(answer.context, graded);
  return { answer: { output, context }, spans: spans.map((span) => mapSpan(span, graded, other)) };
}

export function withSecretsHidden({ secrets = [], ...result }: Completed, spans: Span[]): Invoked {
  function pack(shown: Span[], answer?: Answer): Trace {
    const trace = result.trace ?? packTrace(shown, WHOLE_RESPONSES);
    return Object.assign(trace, {
      context: packContext(answer && "output" in answer ? answer.context : null, trace),
    });
  }
  if (secrets.length === 0) return Object.assign(result, { trace: pack(spans, result.answer) });

  const find = secretFinder(secrets);
  const forGood = (text: string) => withoutSecrets(text, secrets, find);
  const { answer, artifacts, pauseReason } = result;
  const stored = {
    ...result,
    pauseReason: pauseReason && forGood(pauseReason),
    artifacts:
      artifacts && new Map([...artifacts].map(([path, bytes]) => [forGood(path), mapBytes(bytes, forGood)])),
  };
  if ("failure" in answer) {
    const failure = { ...answer.failure, message: forGood(answer.failure.message) };
    const trace = pack(spans.map((span) => mapSpan(span, forGood, forGood)));
    return { ...stored, answer: { failure }, trace };
  }

  const texts: string[] = [];
  const hidden: NonNullable<Trace["hidden"]> = [];
  function hide(found: string, secret: Secret | undefined): string {
    if (secret && !hidden.some(({ name }) => name === secret.name))
      hidden.push({ name: secret.name, isKey: secret.isKey, places: [] });
    hidden.find(({ name }) => name === secret?.name)?.places.push(texts.length);
    texts.push(found);
    return HIDDEN;
  }
  const reply = mapReply({ answer, spans }, (text) => find(text, hide), forGood);
  const trace = pack(reply.spans, reply.answer);
  return hidden.length > 0
    ? { ...stored, answer: reply.answer, trace: { ...trace, hidden }, hiddenTexts: texts }
    : { ...stored, answer: reply.answer, trace };
}

/** A stored reply as the agent gave it, and the secrets that were restored. Throws if one is no longer available. */
export function withSecretsRestored(
  stored: Reply & Pick<Trace, "hidden">,
  findHidden: FindHidden,
  { withKeys }: { withKeys: boolean },
) {
  const byPlace = new Map<number, Secret>();
  for (const { name, isKey, places } of stored.hidden ?? []) {
    for (const place of isKey && !withKeys ? [] : places) {
      const value = findHidden(place, name);
      if (value === undefined)
        throw invalid(
          `The reply quoted ${name}, which was not kept, so it cannot be graded. Run the case again.`,
        );
      byPlace.set(place, { value, name, isKey });
    }
  }

  let place = 0;
  const restore: Change = (text) => text.replaceAll(HIDDEN, () => byPlace.get(place++)?.value ?? HIDDEN);
  const reply = mapReply(stored, restore, (text) => text);
  const secrets = new Map([...byPlace.values()].map((secret) => [secret.value, secret]));
  return { ...reply, secrets: [...secrets.values()] };
}

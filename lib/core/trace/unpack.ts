import { sum } from "../stats/moments";
import type { Repeat, StoredBody, StoredSpan, Trace } from "./schema";
import type { SentFields, Span, TraceMessage } from "./spans";

const isRepeat = (item: string | object): item is Repeat => typeof item === "object" && "keep" in item;

/** Gives each repeat in turn its stretch of `earlier`. No stretch can be taken twice, so a trace cannot blow up. */
function stretchesOf<Whole extends string | unknown[]>(earlier: Whole) {
  let end = 0;
  return ({ skip, keep }: Repeat) => earlier.slice(end + skip, (end += skip + keep)) as Whole;
}

/** The spans with their messages in place. For bodies and attributes, see `bodiesOf` and `sentFieldsOf`. */
export function spansOf({ spans, parts }: Trace): Span[] {
  const inputs = new Map<string | undefined, TraceMessage[]>();
  const messageOf = (message: StoredSpan["output"][number]): TraceMessage => ({
    role: message.role,
    parts: message.parts.map((index) => parts[index]).filter((part) => part !== undefined),
  });

  return spans.map((span) => {
    const { request, response } = span;
    const stretch = stretchesOf(inputs.get(span.follows) ?? []);
    const input: TraceMessage[] = [];
    for (const item of span.input)
      for (const message of isRepeat(item) ? stretch(item) : [messageOf(item)]) input.push(message);
    inputs.set(span.id, input);

    return Object.assign({}, span, {
      input,
      output: span.output.map(messageOf),
      request: request && { method: request.method, url: request.url, body: undefined },
      response: response && { status: response.status, body: undefined },
      attributes: undefined,
      resource: undefined,
      events: undefined,
    });
  });
}

/** About how many bytes it takes to read the spans. A small trace can refer to one long text very many times. */
export function unpackedSize({ spans, parts }: Trace): number {
  const sizes = spans
    .flatMap(({ input, output }) => [...input, ...output])
    .flatMap((item) =>
      isRepeat(item) ? item.keep * 8 : item.parts.map((at) => parts[at]?.text.length ?? 0),
    );
  return sum(sizes);
}

export function joined(parts: Trace["parts"], body: StoredBody, earlier = ""): string {
  const stretch = stretchesOf(earlier);
  const pieces = body.map((piece) => {
    if (typeof piece === "string") return piece;
    if (isRepeat(piece)) return stretch(piece);
    if ("plain" in piece) return parts[piece.plain]?.text;
    return JSON.stringify(parts[piece.escaped]?.text ?? "").slice(1, -1);
  });
  return pieces.join("");
}

export function sentFieldsOf({ spans, parts }: Trace, spanId: string): SentFields {
  const { attributes, resource, events } = spans.find(({ id }) => id === spanId) ?? {};
  const read = (stored: NonNullable<StoredSpan["attributes"]>) =>
    stored.map(({ name, value }) => ({ name, value: joined(parts, value) }));
  return {
    attributes: attributes && read(attributes),
    resource: resource && read(resource),
    events: events?.map((event) => ({ ...event, attributes: read(event.attributes) })),
  };
}

/** Every request of the trace, each put together once. */
export function* requestsOf({ spans, parts }: Trace): Generator<string> {
  const latest = new Map<string | undefined, string>();
  for (const { id, follows, request } of spans) {
    if (!request?.body) continue;
    const text = joined(parts, request.body, latest.get(follows));
    latest.delete(follows);
    latest.set(id, text);
    yield text;
  }
}

/** A span's request exactly as it was sent, and its response as far as that is kept. */
export function bodiesOf({ spans, parts }: Trace, spanId: string): { request?: string; response?: string } {
  const textOf = (body: StoredBody | undefined, earlier?: string) => body && joined(parts, body, earlier);

  const chain: StoredSpan[] = [];
  for (const span of spans.toReversed())
    if (span.id === (chain.length === 0 ? spanId : chain.at(-1)?.follows)) chain.push(span);

  let request: string | undefined;
  for (const span of chain.toReversed()) request = textOf(span.request?.body, request);
  return { request, response: textOf(chain[0]?.response?.body) };
}

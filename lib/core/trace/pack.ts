// Each call of a conversation repeats all that came before it. A packed trace holds each text once, and says of
// each call only how it differs from the last, so that it grows in line with the conversation's length.
import { diffArrays } from "diff";
import { clip } from "../values/text";
import type { Part, Repeat, StoredBody, StoredSpan, Trace } from "./schema";
import type { Attribute, Span, TraceMessage } from "./spans";

/** A shorter text takes less room than a reference to it. */
const SHORTEST_REFERENCED = 24;

const SHORTEST_SHARED = 100;

/** The search for what two calls share takes the square of their differences. */
const MOST_DIFFERENCES = 2000;

/** In characters: what is kept of a response that is not kept whole. */
const SHORT_RESPONSE = 1000;

/** `items` as stretches of `earlier`, and runs of new ones. */
function against(earlier: string[], items: string[], sizeOf: (run: string[]) => number) {
  const changes = diffArrays(earlier, items, { maxEditLength: MOST_DIFFERENCES });
  if (!changes) return [items];

  let skip = 0;
  return changes.flatMap(({ added, removed, value }): (string[] | Repeat)[] => {
    if (added) return [value];
    const repeat = { skip, keep: sizeOf(value) };
    skip = removed ? skip + repeat.keep : 0;
    return removed ? [] : [repeat];
  });
}

class PartTable {
  readonly parts: Part[] = [];
  /** By text, and then by the part's other fields. */
  #known = new Map<string, Map<string, number>>();
  #byText = new Map<string, number>();

  add(part: Part): number {
    const { type, name, callId, text } = part;
    const key = name === undefined && callId === undefined ? type : JSON.stringify([type, name, callId]);
    const alike = this.#known.get(text) ?? new Map<string, number>();
    const known = alike.get(key);
    if (known !== undefined) return known;

    const index = this.parts.push(part) - 1;
    this.#known.set(text, alike.set(key, index));
    if (text.length >= SHORTEST_REFERENCED) this.#byText.set(text, index);
    return index;
  }

  /** The part whose text, escaped as in a JSON string, is exactly this. */
  #withEscapedText(piece: string): number | undefined {
    let text = piece;
    try {
      if (piece.includes("\\")) text = JSON.parse(`"${piece}"`) as string;
    } catch {
      return undefined;
    }
    const index = this.#byText.get(text);
    return index !== undefined && JSON.stringify(text).slice(1, -1) === piece ? index : undefined;
  }

  /** Raw text, with a reference wherever it is a part's text or has that as a JSON string. */
  refer(raw: string): StoredBody {
    const plain = this.#byText.get(raw);
    if (plain !== undefined) return [{ plain }];

    const body: StoredBody = [];
    let from = 0;
    let at = 0;
    for (const piece of raw.split(/"(?<!\\")/)) {
      const escaped = piece.length < SHORTEST_REFERENCED ? undefined : this.#withEscapedText(piece);
      if (escaped !== undefined) {
        body.push(raw.slice(from, at), { escaped });
        from = at + piece.length;
      }
      at += piece.length + 1;
    }
    return [...body, raw.slice(from)];
  }

  /** Like `refer`, for a reply that may hold these parts as they are and in order, as it does passages that are objects. */
  referInOrder(raw: string, places: number[]): StoredBody {
    const body: StoredBody = [];
    let from = 0;
    for (const plain of places) {
      const { text = "" } = this.parts[plain] ?? {};
      const at = text.startsWith("{") ? raw.indexOf(text, from) : -1;
      if (at < 0) break;
      if (text.length < SHORTEST_REFERENCED) continue;
      body.push(...this.refer(raw.slice(from, at)), { plain });
      from = at + text.length;
    }
    return [...body, ...this.refer(raw.slice(from))];
  }

  /** Many spans have the same attribute, such as their tools' definitions, so a long one becomes a part itself. */
  referAll(attributes: Attribute[]) {
    return attributes.map(({ name, value: text }) => {
      const body = this.refer(text);
      const isNew = text.length >= SHORTEST_SHARED && body.length === 1 && body[0] === text;
      return { name, value: isNew ? [{ plain: this.add({ type: "text", text }) }] : body };
    });
  }
}

/** The start of a JSON object within a string, or the end of a long sentence or line. */
const SEAM = /(?=\{\\")|(?<=[^.。\\]{24}(?:\. |。|\\n))/;

/** Cuts a request into its JSON fields. A long one may hold the whole history, so it is cut where its text decides. */
function piecesOf(body = ""): string[] {
  return body
    .split(/(?=\{"|",")/)
    .flatMap((field) =>
      field.length < 4096 ? field : field.split(SEAM).flatMap((piece) => piece.match(/.{1,512}/gsu) ?? []),
    );
}

export const NO_TRACE: Trace = { spans: [], parts: [] };

/** Of the responses before the last `wholeResponses`, only the start is kept where they cannot refer to a part. */
export function packTrace(spans: Span[], wholeResponses = Infinity): Trace {
  const table = new PartTable();
  const stored = ({ role, parts }: TraceMessage) => ({ role, parts: parts.map((part) => table.add(part)) });
  // A request or a response may quote any span's text, so the table is filled first.
  const withMessages = spans.map((span) => ({
    span,
    input: span.input.map(stored),
    output: span.output.map(stored),
  }));

  let responsesLeft = spans.filter(({ response }) => response).length;
  const lastCalls = new Map<string, { span: Span; input: StoredSpan["output"]; pieces?: string[] }>();
  const packed = withMessages.map((current, index): StoredSpan => {
    const { request, response, attributes, resource, events } = current.span;
    const last = request && lastCalls.get(request.url);
    // A request is cut into pieces once, and only where there is another to compare it with.
    const pieces = last && piecesOf(request.body);
    if (request) lastCalls.set(request.url, { span: current.span, input: current.input, pieces });

    const keys = (messages: object[]) => messages.map((message) => JSON.stringify(message));
    const input =
      last && current.span.kind !== "tool"
        ? against(keys(last.input), keys(current.input), (run) => run.length).flatMap(
            (run): StoredSpan["input"] => (Array.isArray(run) ? run.map((key) => JSON.parse(key)) : [run]),
          )
        : current.input;
    const bodyOf = (text: string) =>
      last && pieces
        ? against(
            last.pieces ?? piecesOf(last.span.request?.body),
            pieces,
            (run) => run.join("").length,
          ).flatMap((run): StoredBody => (Array.isArray(run) ? table.refer(run.join("")) : [run]))
        : table.refer(text);
    const isWhole = !response || responsesLeft-- <= wholeResponses;
    const responseOf = (text: string) => {
      const next = withMessages[index + 1];
      const body = table.referInOrder(text, (next?.span.kind === "retrieval" && next.output[0]?.parts) || []);
      return isWhole || JSON.stringify(body).length <= SHORT_RESPONSE ? body : [clip(text, SHORT_RESPONSE)];
    };

    // A spread that adds fields is several times slower, and this runs for every attempt.
    return Object.assign({}, current.span, {
      follows: last?.span.id,
      input,
      output: current.output,
      attributes: attributes && table.referAll(attributes),
      resource: resource && table.referAll(resource),
      events: events?.map((event) => ({ ...event, attributes: table.referAll(event.attributes) })),
      request: request && { ...request, body: request.body === undefined ? undefined : bodyOf(request.body) },
      response: response && {
        ...response,
        body: response.body === undefined ? undefined : responseOf(response.body),
      },
    });
  });
  return { spans: packed, parts: table.parts };
}

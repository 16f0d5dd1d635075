// A production trace from its spans and log records, in the form that an attempt has.
import { NO_TRACE, packTrace } from "../trace/pack";
import type { Trace } from "../trace/schema";
import { newSpan, partsOf, said, type Span, type TraceMessage } from "../trace/spans";
import { groupBy } from "../values/group-by";
import { asText, isJsonObject, tryParseTypedJson, type Json, type JsonObject } from "../values/json";
import { caseInputOf } from "./case-input";
import { countedUsage, totalUsage, type CostedUsage, type CostOf } from "./count-tokens";
import { answerOf, factsOf, questionOf, spanFacts, type SpanFacts } from "./facts";
import { lastWords } from "./messages";
import { byCompleteness, byStart, exchangeOf, outlineOf, speakersOf, type FactsNode } from "./outline";
import { OWN_ATTRIBUTES } from "./own-attributes";
import { readSpan } from "./read-span";
import { byText, inWrittenOrder, type ReceivedLog, type ReceivedSpan } from "./received";
import { withToolSpans } from "./tool-use";
import { traceSpanOf, type ReadSpan } from "./trace-span";
import { isTooDeep, objectOf } from "./values";

export interface AssembledTrace {
  /** Named fields, as a case has: `question`, and `turns` if the conversation had earlier ones. */
  input: JsonObject;
  /** The final answer, or "" if there is none. */
  output: Json;
  /** The documents that were retrieved. Undefined if no span reports any retrieval. */
  context?: Json[];
  /** Only an imported file can say what was expected. */
  expected?: Json;
  /** It always has one root, and a span for each tool call, so it may have spans that were not sent. */
  trace: Trace;
  /** The user's last message and the final answer, as text where they are text. Null where there is none. */
  question: Json;
  answer: Json;
  /** The spans that were sent, each once, with the parents that they name. */
  spans: Pick<Span, "id" | "parentId" | "name" | "kind">[];
}

type Read = ReadSpan & { facts: SpanFacts };

function readAll(spans: ReceivedSpan[], logs: ReceivedLog[]): Map<string, Read> {
  const logsBySpan = groupBy(logs, ({ spanId }) => spanId);
  const all = new Map<string, Read>();
  for (const [id, copies] of groupBy(spans, ({ spanId }) => spanId)) {
    const ownLogs = inWrittenOrder(logsBySpan.get(id) ?? []);
    const read = copies.map((received): Read => {
      const alone = readSpan(received);
      const reading = ownLogs.length > 0 ? readSpan(received, ownLogs) : alone;
      return { received, logs: ownLogs, reading, facts: spanFacts(received, alone) };
    });
    read.sort(
      (a, b) =>
        byCompleteness(b.facts, a.facts) || byText(JSON.stringify(b.received), JSON.stringify(a.received)),
    );
    all.set(id, read[0] as Read);
  }
  return all;
}

/** A span that counts gets its own usage and that of the calls inside its tools, since the view looks no further down. */
function setUsage(nodes: FactsNode[], spanOf: (id: string) => Span, costOf: CostOf): void {
  const counted = countedUsage(nodes, costOf);
  const below = new Map<FactsNode | undefined, CostedUsage>();
  for (const node of nodes.toReversed()) {
    const own = counted.get(node.span.id);
    const inner = below.get(node);
    const usage = own && inner ? totalUsage([own, inner]) : (own ?? inner);
    if (own) spanOf(node.span.id).usage = usage;
    const siblings = below.get(node.parent);
    if (usage) below.set(node.parent, siblings ? totalUsage([siblings, usage]) : usage);
  }
}

/** A tool that two instrumentations report, one inside the other, was called once. */
function mergeWrappedTools(nodes: FactsNode[], spanOf: (id: string) => Span): void {
  for (const { span: facts, parent } of nodes.toReversed()) {
    if (!parent || facts.kind !== "tool" || parent.span.kind !== "tool" || facts.scope === parent.span.scope)
      continue;
    const inner = spanOf(facts.id);
    const outer = spanOf(parent.span.id);
    if (inner.name !== outer.name) continue;
    if (outer.output.length === 0) outer.output = inner.output;
    Object.assign(inner, { kind: "other", input: [], output: [] });
  }
}

/** What was said before the question: in an imported conversation's earlier turns, or in the messages that carry it. */
function earlierMessages(
  nodes: FactsNode[],
  readOf: (id: string) => Read,
  asked: SpanFacts,
  question: string,
): TraceMessage[] {
  const before = (messages: TraceMessage[]) =>
    messages
      .slice(
        0,
        Math.max(
          0,
          messages.findLastIndex(({ role }) => role === "user"),
        ),
      )
      .filter(({ role }) => role !== "system");
  const own = before(readOf(asked.id).reading.input);
  if (asked.isTurn) {
    const earlier = nodes.slice(
      0,
      nodes.findIndex(({ span }) => span === asked),
    );
    return [
      ...earlier.flatMap((node) => (node.span.isTurn ? turnMessages(nodes, node, readOf) : [])),
      ...own,
    ];
  }
  if (own.length > 0) return own;

  const calls = speakersOf(nodes).flatMap(({ span }) =>
    span.kind === "model" ? [readOf(span.id).reading.input] : [],
  );
  const carrying = calls.filter((input) => lastWords(input, "user")?.includes(question));
  return carrying.map(before).find((messages) => messages.length > 0) ?? [];
}

function turnMessages(nodes: FactsNode[], turn: FactsNode, readOf: (id: string) => Read): TraceMessage[] {
  const { input, output } = readOf(turn.span.id).reading;
  const steps: TraceMessage[][] = [];
  for (
    let node = nodes[turn.index + 1];
    node && node.index < turn.end && !node.span.isTurn;
    node = nodes[node.end]
  ) {
    const { reading } = readOf(node.span.id);
    steps.push(reading.kind === "tool" ? reading.input : [], reading.output);
  }
  const isToldAlready = lastWords(steps.flat(), "assistant") === lastWords(output, "assistant");
  return [...input, ...steps.flat(), ...(isToldAlready ? [] : output)];
}

/** The one span at the top. Where the root has not come, or there are several, it is made. */
function rootOf(spans: Span[]): Span {
  const tops = spans.filter(({ parentId }) => parentId === null);
  const [only] = tops;
  if (only && tops.length === 1 && (only.kind === "agent" || only.kind === "other"))
    return Object.assign(only, { kind: "agent" });

  const root = newSpan("agent", "Trace", { id: "root" });
  for (const top of tops) top.parentId = root.id;
  for (const { startMs, endMs } of spans) {
    if (startMs === undefined || endMs === undefined) continue;
    root.startMs = Math.min(root.startMs ?? startMs, startMs);
    root.endMs = Math.max(root.endMs ?? endMs, endMs);
  }
  return root;
}

/** Where nothing shows a tool call, says whether there was none or the trace does not tell. */
function toolsNote(spans: Span[], read: Read[]): Span["tools"] {
  if (spans.some(({ kind }) => kind === "tool")) return undefined;
  const mayHaveCalled = ({ kind, output, status, finishReason = "" }: Span) =>
    kind === "model" && output.length === 0 && !status && !/^(stop|end_turn|length)$/i.test(finishReason);
  if (spans.some(mayHaveCalled)) return "unknown";
  return read.some(({ reading }) => reading.hasTools) ? "unused" : undefined;
}

/** Each document once, since a retriever may wrap another. */
function contextOf(read: Read[]): Json[] | undefined {
  const lists = read.map(({ reading }) => reading.documents).filter((list) => list !== undefined);
  const keyOf = (document: Json) =>
    asText({ ...objectOf(document), score: null, whole: objectOf(document) === document || document });
  return lists.length > 0
    ? [...groupBy(lists.flat(), keyOf).values()].map(([first]) => first ?? null)
    : undefined;
}

/** What an imported file says of the whole trace. */
function statedBy({ attributes }: ReceivedSpan) {
  function valueOf(name: "input" | "output" | "expected") {
    const text = attributes[OWN_ATTRIBUTES[name]];
    const value = typeof text === "string" ? tryParseTypedJson(text) : undefined;
    return value === undefined || isTooDeep(value) ? undefined : value;
  }
  return {
    input: valueOf("input"),
    output: valueOf("output"),
    expected: valueOf("expected"),
    areToolsUnknown: attributes[OWN_ATTRIBUTES.tools] === "unknown",
  };
}

/** The same for any order of the records, and with any of them repeated. */
export function assembleTrace(received: ReceivedSpan[], logs: ReceivedLog[], costOf: CostOf): AssembledTrace {
  const all = readAll(received, logs);
  const readOf = (id: string) => all.get(id) as Read;
  const nodes = outlineOf([...[...all.values()].map(({ facts }) => facts), ...logs.map(factsOf)]);
  if (nodes.length === 0)
    return {
      input: caseInputOf(undefined, []),
      output: "",
      trace: NO_TRACE,
      question: null,
      answer: null,
      spans: [],
    };

  const byId = new Map(
    nodes.map(({ span: { id }, parent }) => [
      id,
      traceSpanOf(readOf(id), parent && readOf(parent.span.id).received),
    ]),
  );
  const spanOf = (id: string) => byId.get(id) as Span;
  setUsage(nodes, spanOf, costOf);
  mergeWrappedTools(nodes, spanOf);

  const stated = statedBy(readOf(nodes[0]?.span.id ?? "").received);
  const { asked, answered } = exchangeOf(nodes);
  const [askedIn, answeredIn] = [asked, answered].map((facts) => facts && readOf(facts.id).reading);
  const question = askedIn && (questionOf(askedIn) ?? askedIn.inputData);
  const answer = stated.output ?? (answeredIn && (answerOf(answeredIn) ?? answeredIn.outputData));
  const earlier =
    asked && typeof question === "string" ? earlierMessages(nodes, readOf, asked, question) : [];

  const inOrder = nodes
    .map(({ span }) => span)
    .sort(byStart)
    .map(({ id }) => readOf(id));
  const sent = inOrder.map(({ facts }) => spanOf(facts.id));
  const root = rootOf(sent);
  const spans = withToolSpans([root, ...sent.filter((span) => span !== root)]);
  root.tools = stated.areToolsUnknown ? "unknown" : toolsNote(spans, inOrder);

  // The root tells the exchange, as an attempt's does. What it was sent with stays in its attributes.
  if (!asked?.isTurn) {
    const asking = askedIn?.input.findLast(({ role }) => role === "user");
    if (asking) root.input = [...root.input.filter(({ role }) => role === "system"), ...earlier, asking];
    if (answer !== undefined)
      root.output = said("assistant", ...partsOf(root.output, "reasoning"), asText(answer));
    if (earlier.length > 0)
      Object.assign(root, { code: "turn", output: said("assistant", asText(answer ?? "")) });
  }

  return {
    input: caseInputOf(isJsonObject(stated.input) ? stated.input : question, earlier),
    expected: stated.expected,
    output: answer ?? "",
    context: contextOf(inOrder),
    trace: packTrace(spans),
    question: question ?? null,
    answer: answer ?? null,
    spans: inOrder.map(({ received: { spanId: id, parentId, name } }) => ({
      id,
      parentId,
      name,
      kind: spanOf(id).kind,
    })),
  };
}

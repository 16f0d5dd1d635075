// Traffic of the tests' own making, as OTLP's JSON, and a writer of the same as protobuf.
import { randomBytes } from "node:crypto";

export const hexId = (bytes) => randomBytes(bytes).toString("hex");

function anyValue(value) {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number")
    return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  return Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : { kvlistValue: { values: keyValues(value) } };
}

const keyValues = (fields) => Object.entries(fields).map(([key, value]) => ({ key, value: anyValue(value) }));

const nanoseconds = (ms) => `${ms}000000`;

export function otlpSpan({ attributes = {}, startMs = Date.now(), lengthMs = 10, ...fields } = {}) {
  return {
    ...{ traceId: hexId(16), spanId: hexId(8), name: "step", kind: 1 },
    ...{ startTimeUnixNano: nanoseconds(startMs), endTimeUnixNano: nanoseconds(startMs + lengthMs) },
    attributes: keyValues(attributes),
    ...{ droppedAttributesCount: 0, events: [], droppedEventsCount: 0, status: { code: 1 } },
    ...{ links: [], droppedLinksCount: 0, flags: 257 },
    ...fields,
  };
}

export const otlpLog = ({ traceId, spanId }, eventName, body) => ({
  ...{ traceId, spanId, eventName, timeUnixNano: nanoseconds(1_700_000_000_000), body: anyValue(body) },
});

const resourceOf = (version = "1.4.0") => ({
  attributes: keyValues({ "service.name": "parcel-bot", "service.version": version }),
});

export const spansRequest = (spans, version) => ({
  resourceSpans: [{ resource: resourceOf(version), scopeSpans: [{ scope: { name: "tests" }, spans }] }],
});

export const logsRequest = (logRecords) => ({
  resourceLogs: [{ resource: resourceOf(), scopeLogs: [{ logRecords }] }],
});

const TOOL = {
  type: "function",
  function: {
    name: "track_parcel",
    description: "Says where a parcel is",
    parameters: { type: "object", properties: { parcelId: { type: "string" } }, required: ["parcelId"] },
  },
};

/** Such as `llm.input_messages.0.message.role`. */
function flattened(prefix, value) {
  if (typeof value !== "object") return [[prefix, value]];
  return Object.entries(value ?? {}).flatMap(([key, item]) => flattened(`${prefix}.${key}`, item));
}

function modelCall(messages, reply, [prompt, completion]) {
  const plain = ({ tool_calls: calls, ...message }) => ({
    message: {
      ...message,
      tool_calls: calls?.map(({ id, function: called }) => ({ tool_call: { id, function: called } })) ?? null,
    },
  });
  const finish = reply.tool_calls ? "tool_calls" : "stop";
  const usage = {
    ...{ prompt_tokens: prompt, completion_tokens: completion, total_tokens: prompt + completion },
    ...{ prompt_tokens_details: { cached_tokens: 50 }, completion_tokens_details: { reasoning_tokens: 0 } },
  };
  const response = {
    id: `chatcmpl-${hexId(4)}`,
    object: "chat.completion",
    created: 1_790_000_000,
    model: "small-2026-01-31",
  };
  return {
    "openinference.span.kind": "LLM",
    "llm.model_name": response.model,
    "llm.system": "openai",
    "llm.invocation_parameters": JSON.stringify({ model: "small", tools: [TOOL] }),
    "llm.tools.0.tool.json_schema": JSON.stringify(TOOL),
    "input.value": JSON.stringify({ model: "small", messages, tools: [TOOL] }),
    "input.mime_type": "application/json",
    ...Object.fromEntries(flattened("llm.input_messages", messages.map(plain))),
    "output.value": JSON.stringify({
      ...response,
      choices: [{ index: 0, finish_reason: finish, message: reply }],
      usage,
    }),
    "output.mime_type": "application/json",
    ...Object.fromEntries(flattened("llm.output_messages", [plain(reply)])),
    "llm.finish_reason": finish,
    ...Object.fromEntries(flattened("llm.token_count", { prompt, completion, total: prompt + completion })),
    "llm.token_count.prompt_details.cache_read": 50,
    "llm.token_count.completion_details.reasoning": 0,
  };
}

/**
 * The five spans of one request in OpenInference's dialect, the root last: a retrieval, a model call that asks for a
 * tool, the tool, and a second call. They take 300 tokens, 100 of them cached, and give 50.
 */
export function parcelTrace(n) {
  const [traceId, rootId, startMs] = [hexId(16), hexId(8), Date.now() - 1000];
  const question = `Where is my parcel P-${n}? It should’ve reached Malmö.`;
  const answer = `Parcel P-${n} left our depot yesterday, and should reach you within two working days [times-2].`;
  const documents = [
    { id: "times-2", content: "Parcels to Sweden take two to four working days.", score: 0.87 },
    { id: "lost-1", content: "A parcel counts as lost after ten days.", score: 0.38 },
  ];
  const called = { name: "track_parcel", arguments: JSON.stringify({ parcelId: `P-${n}` }) };
  const result = JSON.stringify({ parcelId: `P-${n}`, status: "in transit", daysAgo: 1 });
  const messages = [
    {
      role: "system",
      content: `Use only these passages:\n${documents.map(({ id, content }) => `[${id}] ${content}`).join("\n")}`,
    },
    { role: "user", content: question },
    { role: "assistant", content: null, tool_calls: [{ id: "call_1", type: "function", function: called }] },
    { role: "tool", tool_call_id: "call_1", content: result },
  ];
  const exchange = (kind, type, input, output) => ({
    ...{ "openinference.span.kind": kind, "input.value": input, "input.mime_type": type },
    ...(output && { "output.value": output, "output.mime_type": type }),
  });
  const span = (name, afterMs, attributes, fields = { parentSpanId: rootId }) =>
    otlpSpan({
      ...{ traceId, name, startMs: startMs + afterMs, ...fields },
      attributes: { "session.id": `session-${n >> 2}`, "user.id": `customer-${n % 1000}`, ...attributes },
    });

  const found = flattened(
    "retrieval.documents",
    documents.map((document) => ({ document })),
  );
  return [
    span("search", 10, { ...exchange("RETRIEVER", "text/plain", question), ...Object.fromEntries(found) }),
    span("Chat Completions", 20, modelCall(messages.slice(0, 2), messages[2], [130, 20])),
    span(called.name, 30, {
      "tool.name": called.name,
      ...exchange("TOOL", "application/json", called.arguments, result),
    }),
    span("Chat Completions", 40, modelCall(messages, { role: "assistant", content: answer }, [170, 30])),
    span("answer", 0, exchange("AGENT", "text/plain", question, answer), { spanId: rootId, lengthMs: 60 }),
  ];
}

/** Each message's fields as [number, type]. A type that is not listed here is a scalar. */
const MESSAGES = {
  Request: { resourceSpans: [1, "Block"], resourceLogs: [1, "Block"] },
  Block: { resource: [1, "Resource"], scopeSpans: [2, "Scoped"], scopeLogs: [2, "Scoped"] },
  Resource: { attributes: [1, "Pair"] },
  Scoped: { scope: [1, "Scope"], spans: [2, "Span"], logRecords: [2, "Log"] },
  Scope: { name: [1, "text"] },
  Span: {
    ...{
      traceId: [1, "hex"],
      spanId: [2, "hex"],
      parentSpanId: [4, "hex"],
      name: [5, "text"],
      kind: [6, "varint"],
    },
    ...{
      startTimeUnixNano: [7, "fixed"],
      endTimeUnixNano: [8, "fixed"],
      attributes: [9, "Pair"],
      status: [15, "Status"],
    },
  },
  Status: { message: [2, "text"], code: [3, "varint"] },
  Log: {
    timeUnixNano: [1, "fixed"],
    body: [5, "Any"],
    attributes: [6, "Pair"],
    traceId: [9, "hex"],
    spanId: [10, "hex"],
    eventName: [12, "text"],
  },
  Pair: { key: [1, "text"], value: [2, "Any"] },
  Any: {
    ...{
      stringValue: [1, "text"],
      boolValue: [2, "varint"],
      intValue: [3, "varint"],
      doubleValue: [4, "double"],
    },
    ...{ arrayValue: [5, "List"], kvlistValue: [6, "Pairs"] },
  },
  List: { values: [1, "Any"] },
  Pairs: { values: [1, "Pair"] },
};

function varint(value) {
  const bytes = [];
  let left = BigInt.asUintN(64, BigInt(value));
  for (; left > 127n; left >>= 7n) bytes.push(Number(left & 127n) | 128);
  return Buffer.from([...bytes, Number(left)]);
}

function field(number, type, value) {
  if (type === "varint") return [varint(number * 8), varint(value)];
  if (type === "fixed") return [varint(number * 8 + 1), Buffer.from(BigUint64Array.of(BigInt(value)).buffer)];
  if (type === "double") return [varint(number * 8 + 1), Buffer.from(Float64Array.of(value).buffer)];
  const bytes =
    type in MESSAGES ? asProtobuf(value, type) : Buffer.from(value, type === "hex" ? "hex" : "utf8");
  return [varint(number * 8 + 2), varint(bytes.length), bytes];
}

export function asProtobuf(message, type = "Request") {
  return Buffer.concat(
    Object.entries(MESSAGES[type]).flatMap(([name, [number, of]]) =>
      [message[name] ?? []].flat().flatMap((value) => field(number, of, value)),
    ),
  );
}

export const PROTOBUF = { "content-type": "application/x-protobuf" };

/** Gives a function that posts with this key. A body that is not bytes or a stream goes as JSON. */
export function sender(url, key) {
  return async (path, body, headers) => {
    const response = await fetch(`${url}/v1/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
      body: body instanceof Uint8Array || body instanceof ReadableStream ? body : JSON.stringify(body),
      duplex: "half",
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type") === "application/json";
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: isJson ? JSON.parse(text) : text,
    };
  };
}

import { expect } from "vitest";
import { bodiesOf, spansOf } from "@/lib/core/trace/unpack";

/** What a trace of release 0.1.0 says, as a list for each kind of fact. */
function factsOfSteps(steps) {
  const of = (...kinds) => steps.filter(({ kind }) => kinds.includes(kind));
  const responses = of("response").filter(({ title }) => title.startsWith("HTTP"));
  const endings = of("response").filter((step) => !responses.includes(step));
  const isMessage = ({ kind }) => ["user", "assistant", "message"].includes(kind);

  return {
    requests: of("request").map(({ title, detail }) => [title, detail]),
    responses: responses.map(({ title, detail }) => [title, detail]),
    endings: endings.map(({ title, detail = "" }) => [title, detail]),
    messages: steps.filter(isMessage).map(({ kind, detail }) => [kind === "user", detail]),
    reasoning: of("reasoning").map(({ detail }) => detail),
    calls: of("tool_call").map(({ title, detail, failed = false }) => [title, detail, failed]),
    results: of("tool_result", "tool_blocked").map(({ kind, detail }) => [kind === "tool_blocked", detail]),
    notes: of("refusal", "note").map(({ title, detail }) => [title, detail].filter(Boolean).join(". ")),
    standIns: of("stand_in").map(({ title }) => title),
    workspace: of("workspace").map(({ title, detail }) => [title, detail]),
    files: of("file", "binary_file", "removed_file").map(({ kind, title, detail = "" }) => [
      kind,
      title,
      detail,
    ]),
    validation: of("validation").map(({ title, detail }) => [title, detail]),
  };
}

function factsOfTrace(trace) {
  const spans = spansOf(trace).map((span) => ({ ...span, bodies: bodiesOf(trace, span.id) }));
  const coded = (...codes) => spans.filter(({ code }) => codes.includes(code));
  const partsIn = (messages, ...types) =>
    messages.flatMap(({ parts }) => parts).filter(({ type }) => types.includes(type));
  const textIn = (messages, type = "text") =>
    partsIn(messages, type)
      .map(({ text }) => text)
      .join("");
  const outputs = spans.flatMap(({ output }) => output);
  const tools = spans.filter(({ kind }) => kind === "tool");

  return {
    requests: spans.flatMap(({ request, bodies }) =>
      request ? [[`${request.method} ${request.url}`, bodies.request]] : [],
    ),
    responses: spans.flatMap(({ response, bodies }) =>
      response ? [[`HTTP ${response.status}`, bodies.response]] : [],
    ),
    endings: spans
      .filter(({ finishReason, truncated }) => finishReason || truncated)
      .map((span) => [
        span.truncated ? "Cut off at the token limit" : `Finished: ${span.finishReason}`,
        textIn(span.output),
      ]),
    messages: coded("turn", "message")
      .flatMap(({ input, output }) => [...input, ...output])
      .map((message) => [message.role === "user", textIn([message])]),
    reasoning: partsIn(outputs, "reasoning").map(({ text }) => text),
    calls: tools.map(({ name, input, status }) => [name, textIn(input, "tool_call"), Boolean(status)]),
    results: tools
      .filter(({ output }) => output.length > 0)
      .map(({ status, output }) => [status === "blocked", textIn(output, "tool_result")]),
    notes: spans.flatMap(({ notes = [] }) => notes.map(({ text }) => text)),
    standIns: coded("stand_in").map(({ name }) => name),
    workspace: coded("workspace").map(({ name, output }) => [name, textIn(output)]),
    files: partsIn(outputs, "file", "binary_file", "removed_file").map(({ type, name, text }) => [
      type,
      name,
      text,
    ]),
    validation: coded("validation").map(({ status = "passed", output }) => [status, textIn(output)]),
  };
}

/** Every fact and text of the steps is in the trace, in the same order, and the trace adds none. */
export function expectSameFacts(trace, steps, label) {
  const facts = factsOfSteps(steps);
  expect(Object.values(facts).flat(), "each step gives one fact").toHaveLength(steps.length);
  expect(factsOfTrace(trace), label).toEqual(facts);
}

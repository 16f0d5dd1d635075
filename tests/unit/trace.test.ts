import fc from "fast-check";
import { expect, test } from "vitest";
import { runAttempt } from "@/lib/core/suite/upload";
import { contextTextOf, contextToStore } from "@/lib/core/trace/context";
import { packTrace } from "@/lib/core/trace/pack";
import { traceSchema } from "@/lib/core/trace/schema";
import { newSpan, said, Tracer } from "@/lib/core/trace/spans";
import { toolSpan } from "@/lib/core/trace/tool-spans";
import { bodiesOf, spansOf } from "@/lib/core/trace/unpack";
import { parseJson, stringifyJson } from "@/lib/core/values/json";
import { traceAnswer } from "@/lib/engine/converse";
import { withSecretsHidden } from "@/lib/engine/restorable-secrets";
import { SEEDED } from "../support/random";

const stored = (spans) => traceSchema.parse(JSON.parse(JSON.stringify(packTrace(spans))));

test("any calls come back from a packed trace with their messages and their exact bodies", () => {
  const awkward = fc.constantFrom(
    '"',
    "\\",
    '{"',
    "\n",
    "\0",
    "😀",
    "\ud83d",
    "A sentence that is long enough.",
  );
  const text = fc.array(fc.oneof(awkward, fc.string()), { maxLength: 6 }).map((pieces) => pieces.join(""));
  const call = fc.record({
    picks: fc.array(fc.nat(5)),
    url: fc.constantFrom("/a", "/b"),
    isJson: fc.boolean(),
    answer: fc.nat(5),
  });

  fc.assert(
    fc.property(fc.array(text, { minLength: 6, maxLength: 6 }), fc.array(call), (texts, calls) => {
      const tracer = new Tracer();
      for (const { picks, url, isJson, answer } of calls) {
        const written = (list) =>
          isJson ? JSON.stringify(list.map((content) => ({ content }))) : list.join("");
        tracer.add(
          newSpan("model", "small", {
            input: picks.flatMap((index) => said("user", texts[index])),
            output: said("assistant", texts[answer]),
            request: { method: "POST", url, body: written(picks.map((index) => texts[index])) },
            response: { status: 200, body: written([texts[answer]]) },
          }),
        );
      }

      const trace = stored(tracer.spans);
      const messagesOf = (spans) => spans.map(({ input, output }) => ({ input, output }));
      expect(messagesOf(spansOf(trace))).toEqual(messagesOf(tracer.spans));
      expect(tracer.spans.map(({ id }) => bodiesOf(trace, id))).toEqual(
        tracer.spans.map(({ request, response }) => ({ request: request?.body, response: response?.body })),
      );
      expect(new Set(trace.parts.map((part) => part.text)).size).toBe(trace.parts.length);
    }),
    SEEDED,
  );
});

test.each([
  ["differ", (turn) => `Turn ${turn}`],
  ["are all the same", () => "Go on"],
])("a conversation of short messages that %s grows in line with its length", (_, textAt) => {
  function sizeAfter(turns) {
    const [tracer, history] = [new Tracer(), []];
    for (let turn = 0; turn < turns; turn++) {
      history.push({ role: "user", content: textAt(turn) });
      const body = JSON.stringify({ turn: textAt(turn), messages: history, tools: [{ name: "find" }] });
      const input = history.flatMap(({ role, content }) => said(role, content));
      tracer.add(newSpan("model", "small", { input, request: { method: "POST", url: "/", body } }));
      history.push({ role: "assistant", content: textAt(turn) });
    }
    return JSON.stringify(packTrace(tracer.spans)).length;
  }
  expect(sizeAfter(100) / sizeAfter(25)).toBeLessThan(4.3);
});

test.each([
  [100, true],
  [1000, false],
])("an uploaded trace that refers %i times to a million characters is taken: %s", (times, isTaken) => {
  const output = [{ role: "assistant", parts: Array(times).fill(0) }];
  const trace = {
    spans: [newSpan("agent", "", { output })],
    parts: [{ type: "text", text: "x".repeat(1e6) }],
  };
  expect(runAttempt.shape.trace.safeParse(trace).success).toBe(isTaken);
});

test("any context comes back from its trace, or from beside it, with every digit", () => {
  const long = fc.constant(parseJson("12345678901234567890.10"));
  const passage = fc.oneof(
    fc.jsonValue(),
    long,
    fc.record({ id: long, text: fc.string({ unit: "binary" }) }),
  );
  fc.assert(
    fc.property(fc.oneof(passage, fc.array(passage)), fc.boolean(), (context, isTraced) => {
      const tracer = new Tracer();
      traceAnswer(tracer, tracer.root, { output: "", context: isTraced ? context : ["Other passages"] });
      const { trace } = withSecretsHidden({ answer: { output: "", context } }, tracer.spans);
      const read = runAttempt.shape.trace.parse(JSON.parse(JSON.stringify(trace)));
      expect(contextTextOf(contextToStore(context, trace), read)).toBe(stringifyJson(context));
    }),
    SEEDED,
  );
});

test.each([
  ["is not JSON", ["[", { plain: 0 }, "]"]],
  ["repeats a part", ['"', { escaped: 0 }, { escaped: 0 }, '"']],
  ["is nested too deeply", ["[".repeat(300), "]".repeat(300)]],
])("an uploaded trace whose context %s is refused", (fault, context) => {
  const trace = { spans: [], parts: [{ type: "text", text: "x" }], context };
  expect(runAttempt.shape.trace.safeParse(trace).error.issues[0].message).toContain(fault);
});

test("a tool that is called twice alike has its own input each time", () => {
  const tracer = new Tracer();
  for (const _ of [1, 2])
    tracer.add({ ...toolSpan("find", "{}"), request: { method: "POST", url: "/", body: "{}" } });
  expect(packTrace(tracer.spans).spans[2].input).toEqual([{ role: "assistant", parts: [0] }]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { newSpan, said, Tracer } from "@/lib/core/trace/spans";
import { toolSpan } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { secretsOf } from "@/lib/engine/calls/hide-secrets";
import { withSecretsHidden, withSecretsRestored } from "@/lib/engine/restorable-secrets";
import { SEEDED } from "../support/random";

const KEY = "sk/0123+456789";
const headers = { "x-env": "production", "x-tenant": "12345678" };
const secrets = secretsOf({ name: "App", kind: "http", apiKey: KEY, headers });

test("any reply is stored without its secrets, and comes back as it was given", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(KEY, encodeURIComponent(KEY), "production", "[key]", "["),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  const value = fc.oneof(text, fc.constant(12345678), fc.array(text), fc.record({ production: text }));

  fc.assert(
    fc.property(value, value, text, (output, context, detail) => {
      const tracer = new Tracer();
      const file = {
        type: "binary_file",
        name: "a.bin",
        text: Buffer.from(`\0${detail}`).toString("base64"),
      };
      const graded = [
        toolSpan(detail, detail),
        newSpan("other", "", { code: "workspace", output: said("tool", file) }),
      ];
      const raw = { request: { method: "POST", url: detail, body: detail }, response: { body: detail } };
      const about = { error: detail, finishReason: detail, notes: [{ code: "other", text: detail }] };
      tracer.add(newSpan("model", detail, { input: said("user", detail), ...raw, ...about }));
      for (const span of graded) tracer.add(span);

      const { hiddenTexts, answer, trace } = withSecretsHidden(
        { answer: { output, context }, secrets },
        tracer.spans,
      );
      const bytes = atob(trace.parts.find(({ type }) => type === "binary_file").text);
      expect(JSON.stringify([answer, trace]) + bytes).not.toMatch(/0123|production|12345678/);

      const stored = { answer, spans: spansOf(trace), hidden: trace.hidden };
      const restored = withSecretsRestored(stored, (place) => hiddenTexts[place], { withKeys: true });
      expect(restored.answer).toEqual({ output, context });
      expect(restored.spans.slice(2)).toEqual(graded);
    }),
    SEEDED,
  );
});

test.each([
  ["x-env", "production", false],
  ["x-region", "eu-west-1", false],
  ["x-api-version", "2024-10-21", false],
  ["x-token", "swordfish", true],
  ["x-tenant", "t8f3a9c2d", true],
  ["x-tenant", "Bearer swordfish", true],
])("whether the secret header %s: %s is a key is %s", (name, value, isKey) => {
  expect(secretsOf({ kind: "http", headers: { [name]: value } })).toMatchObject([{ isKey }]);
});

test.each(['sk"0123456789', "sk\n0123456789", "sk/0123456789"])(
  "the key %j is hidden in JSON within JSON",
  (apiKey) => {
    const nested = (text) => JSON.stringify({ debug: text }).replaceAll("/", "\\/");
    const spans = [
      newSpan("agent", "", {
        output: said("assistant", nested(nested(apiKey)), nested(nested(nested(apiKey)))),
      }),
    ];
    const { trace } = withSecretsHidden(
      { answer: { output: "" }, secrets: secretsOf({ kind: "http", apiKey }) },
      spans,
    );
    expect(trace.parts.map(({ text }) => /\[key\]/.test(text) && !text.includes("0123"))).toEqual([
      true,
      true,
    ]);
  },
);

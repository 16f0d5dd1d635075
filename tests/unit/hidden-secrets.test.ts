import fc from "fast-check";
import { expect, test } from "vitest";
import { secretsOf } from "@/lib/engine/calls/hide-secrets";
import { withSecretsHidden, withSecretsRestored } from "@/lib/engine/hidden-secrets";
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
      const trace = [
        { kind: "tool_call", title: detail, detail },
        { kind: "binary_file", title: "a.bin", detail: Buffer.from(`\0${detail}`).toString("base64") },
      ];
      const { hiddenTexts, ...stored } = withSecretsHidden({ answer: { output, context }, trace, secrets });
      expect(JSON.stringify(stored) + atob(stored.trace[1].detail)).not.toMatch(/0123|production|12345678/);

      const restored = withSecretsRestored(stored, (place) => hiddenTexts[place], { withKeys: true });
      expect(restored.answer).toEqual({ output, context });
      expect(restored.trace.slice(0, 2)).toEqual(trace);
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

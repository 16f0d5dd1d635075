import fc from "fast-check";
import { expect, test } from "vitest";
import { guard, unguard } from "@/lib/files/formula-guard";
import { SEEDED } from "../support/random";

test("no guarded cell starts a formula, and unguarding gives the text back", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."'=+-@ \t1.a") }), (text) => {
      expect(guard(text)).toMatch(/^(?![\t]|\s*[=+\-@])|^-[\d.]+$/);
      expect(unguard(guard(text))).toBe(text);
    }),
    SEEDED,
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { parseNumberInput, numberInputAdvice } from "@/lib/core/values/number-input";
import { SEEDED } from "../support/random";

test.each([
  ["0,5", 0.5],
  [",5", 0.5],
  ["0,125", 0.125],
  ["1234,567", 1234.567],
  [" 12. ", 12],
  ["1.250", 1.25],
  ["1,250.5", 1250.5],
  ["1.250,5", 1250.5],
  ["1 000", 1000],
  ["−3", -3],
  ["１２．５", 12.5],
  ["1e-7", 1e-7],
])("%j is %d", (text, value) => expect(parseNumberInput(text)).toBe(value));

test.each(["", "-", "1,250", "1,2,3", "0x10", "Infinity", "1e999", "5²", "5 5", "60%", "ten"])(
  "%j is refused",
  (text) => expect(parseNumberInput(text)).toBeNull(),
);

test("a field's own unit may be typed with the number", () => {
  expect(["60%", "60 %", "60"].map((text) => parseNumberInput(text, "%"))).toEqual([60, 60, 60]);
  expect(["$50", "50 $", "50%", "$"].map((text) => parseNumberInput(text, "$"))).toEqual([
    50,
    50,
    null,
    null,
  ]);
});

test("text that could be two numbers is answered with both", () => {
  expect(numberInputAdvice("$1,250")).toContain("1250 or 1.25.");
  expect(numberInputAdvice("ten")).toBe("Enter a number.");
});

test("an amount reads back as it is written in several countries", () => {
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "sv-SE");
  fc.assert(
    fc.property(fc.integer(), locales, (cents, locale) => {
      const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(parseNumberInput(written)).toBe(cents / 100);
    }),
    SEEDED,
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { agreedValues } from "@/lib/core/review/standing";
import { cohenKappa, krippendorffAlpha } from "@/lib/core/stats/agreement";
import { SEEDED } from "../support/random";

const total = (values) => values.reduce((a, b) => a + b, 0);

/** Alpha as it is defined, one pair of ratings at a time. */
function byDefinition(allUnits, level) {
  const units = allUnits.filter((unit) => unit.length > 1);
  const all = units.flat();
  const count = (test) => all.filter(test).length;
  const distance = {
    nominal: (a, b) => Number(a !== b),
    interval: (a, b) => (a - b) ** 2,
    ordinal: (a, b) =>
      (count((x) => x >= Math.min(a, b) && x <= Math.max(a, b)) -
        (count((x) => x === a) + count((x) => x === b)) / 2) **
      2,
  }[level];
  const meanDistance = (values) =>
    total(values.flatMap((a) => values.map((b) => distance(a, b)))) / (values.length - 1);
  return new Set(all).size < 2
    ? null
    : expect.closeTo(1 - total(units.map(meanDistance)) / meanDistance(all), 9);
}

test.each(["nominal", "ordinal", "interval"])("alpha at the %s level matches its definition", (level) => {
  const units = fc.array(fc.array(fc.integer({ min: 1, max: 12 }), { maxLength: 4 }), { maxLength: 10 });
  fc.assert(
    fc.property(
      units,
      (given) => void expect(krippendorffAlpha(given, level)).toEqual(byDefinition(given, level)),
    ),
    SEEDED,
  );
});

test("kappa is 1 for full agreement, 0 for chance, and undefined for one answer throughout", () => {
  const kappa = (...pairs) => cohenKappa(pairs.map((pair) => [...pair])).kappa;
  expect([kappa("aa", "bb"), kappa("aa", "ab", "ba", "bb"), kappa("ab", "ba"), kappa("aa", "aa")]).toEqual([
    1,
    0,
    -1,
    null,
  ]);
});

test("a settlement starts from what the raters agree on", () => {
  const fields = [
    { id: "a", type: "boolean" },
    { id: "b", type: "integer" },
    { id: "c", type: "multiple_choice" },
  ];
  const contents = [
    { values: { a: true, b: 3, c: ["x", "y"] } },
    { values: { a: false, b: 3, c: ["y"] } },
    { values: {} },
  ];
  expect(agreedValues(fields, contents)).toEqual({ b: 3, c: ["y"] });
});

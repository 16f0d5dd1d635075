import fc from "fast-check";
import { expect, test } from "vitest";
import { booleanDefinition } from "@/lib/core/score/scores";
import { pairsNeeded, tangoInterval, tInterval, wilsonInterval } from "@/lib/core/stats/intervals";
import { summarize } from "@/lib/core/stats/summarize";
import { SEEDED } from "../support/random";

const Z = 1.959963984540054;
const PASS = booleanDefinition("pass");
const STARS = { name: "stars", type: "decimal", min: 1, max: 5, direction: "higher", passAt: null };

const near = (values, digits = 8) => values.map((value) => expect.closeTo(value, digits));

const counts = fc
  .integer({ min: 1, max: 2000 })
  .chain((n) => fc.nat(n).chain((up) => fc.tuple(fc.constant(up), fc.nat(n - up), fc.constant(n))));

test("each Wilson limit is the rate at which the observed one is just significant", () => {
  fc.assert(
    fc.property(counts, ([passed, , n]) => {
      const [low, high] = wilsonInterval(passed, n);
      const z = (rate) => (passed / n - rate) / Math.sqrt((rate * (1 - rate)) / n);
      expect(passed === 0 ? low : z(low) - Z).toBeCloseTo(0, 6);
      expect(passed === n ? high - 1 : z(high) + Z).toBeCloseTo(0, 6);
    }),
    SEEDED,
  );
});

test("Tango's interval holds the difference, and excludes zero exactly when McNemar's test does", () => {
  fc.assert(
    fc.property(counts, ([up, down, n]) => {
      const [low, high] = tangoInterval(up, down, n);
      expect([-1, low, (up - down) / n, high, 1]).toSatisfy((values) =>
        values.every((value, i) => i === 0 || values[i - 1] <= value),
      );
      expect(low > 0 || high < 0).toBe(Math.abs(up - down) > Z * Math.sqrt(up + down));
    }),
    SEEDED,
  );
});

test("Tango's interval has its closed form when no pair differs, or every pair does", () => {
  expect(tangoInterval(0, 0, 50)).toEqual(near([-(Z ** 2) / (50 + Z ** 2), Z ** 2 / (50 + Z ** 2)]));
  expect(tangoInterval(30, 20, 50)).toEqual(near(wilsonInterval(30, 50).map((rate) => 2 * rate - 1)));
});

test("a t interval uses Student's quantile, and widens as alpha falls", () => {
  // Two values have one degree of freedom, where the quantile is a tangent.
  expect(tInterval([1, 3])).toEqual(near([2 - Math.tan(0.475 * Math.PI), 2 + Math.tan(0.475 * Math.PI)]));
  expect(tInterval([1, 2, 6], 0.01)[0]).toBeLessThan(tInterval([1, 2, 6])[0]);
});

test("halving a difference takes four times the cases", () => {
  expect([pairsNeeded(1, 1), pairsNeeded(0.1, 1), pairsNeeded(0.05, 1)]).toEqual([8, 785, 3140]);
});

test("every case weighs the same, however many of its repetitions were graded", () => {
  const summary = summarize(
    [
      [1, 1, 1],
      [0, "errored", "failed"],
      ["failed", "missing", "skipped"],
    ],
    PASS,
  );
  expect(summary).toMatchObject({ figure: 0.5, passed: 3, interval: [0, 1] });
  expect(summary.coverage).toEqual({ graded: 4, errored: 1, failed: 2, missing: 1, skipped: 1 });
});

test("a rate with no spread gets Wilson's interval over cases, not attempts", () => {
  expect(summarize(Array(10).fill([1, 1, 1]), PASS).interval).toEqual(wilsonInterval(10, 10));
});

test("a score with a pass mark is a pass rate, with its mean beside it", () => {
  expect(summarize([[4], [3.9], [5], [1.1]], { ...STARS, passAt: 4 })).toMatchObject({
    figure: 0.5,
    mean: 3.5,
    interval: wilsonInterval(2, 4),
  });
  expect(summarize([[4], [5]], { ...STARS, passAt: 4, direction: "lower" }).figure).toBe(0.5);
});

test("a mean's interval stays within the score's range, and one case has none", () => {
  expect(summarize([[5], [5], [4]], STARS).interval[1]).toBe(5);
  expect(summarize([[5]], STARS)).toMatchObject({ figure: 5, interval: null });
});

test("nothing graded is no figure, never zero", () => {
  expect(summarize([["failed"], ["errored"]], PASS)).toMatchObject({ figure: null, interval: null });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeEdits, sameValues } from "@/lib/core/values/merge-edits";
import { SEEDED } from "../support/random";

const leaf = fc.constantFrom(undefined, "", "a", "b", 0, 1, true, false, [], ["a"], ["a", "b"]);
const fields = (value) => fc.dictionary(fc.constantFrom("x", "y", "__proto__", "constructor"), value);
const values = fields(fc.oneof(leaf, fields(leaf)));

test("an edit to one field keeps another's change to a second", () => {
  const base = { budget: undefined, judge: undefined, config: { prompt: "a", model: "small" } };
  const mine = { ...base, judge: 5, config: { prompt: "b", model: "small" } };
  const theirs = { ...base, budget: 100, config: { prompt: "a", model: "large" } };
  expect(mergeEdits(base, mine, theirs)).toEqual({
    merged: { budget: 100, judge: 5, config: { prompt: "b", model: "large" } },
    others: [
      { path: "budget", value: 100, clashes: false },
      { path: "config.model", value: "large", clashes: false },
    ],
  });
});

test("where both changed a field, the editor's value stays and the other is reported", () => {
  expect(mergeEdits({ cap: 1 }, { cap: undefined }, { cap: 0 })).toEqual({
    merged: {},
    others: [{ path: "cap", value: 0, clashes: true }],
  });
});

test("a control's empty value is no edit, but zero is", () => {
  expect(mergeEdits({}, { path: "", not: false }, { path: "/a", not: true }).merged).toEqual({
    path: "/a",
    not: true,
  });
  expect(mergeEdits({}, { cap: 0 }, {}).merged).toEqual({ cap: 0 });
});

test("if only one side changed, the merge is that side, and nothing clashes", () => {
  fc.assert(
    fc.property(values, values, (base, changed) => {
      const [mine, theirs] = [mergeEdits(base, changed, base), mergeEdits(base, base, changed)];
      expect(sameValues(mine.merged, changed)).toBe(true);
      expect(mine.others).toEqual([]);
      expect(sameValues(theirs.merged, changed)).toBe(true);
      expect(theirs.others.filter(({ clashes }) => clashes)).toEqual([]);
    }),
    SEEDED,
  );
});

test("with no clash, it does not matter who saved first", () => {
  fc.assert(
    fc.property(values, values, values, (base, a, b) => {
      const [one, other] = [mergeEdits(base, a, b), mergeEdits(base, b, a)];
      const clashes = one.others.some((change) => change.clashes);
      expect(sameValues(one.merged, other.merged)).toBe(!clashes);
    }),
    SEEDED,
  );
});

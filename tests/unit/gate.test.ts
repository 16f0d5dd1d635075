import fc from "fast-check";
import { expect, test } from "vitest";
import { openWork, stagesOf } from "@/lib/core/experiment/api";
import { SUITE_ADVICE } from "@/lib/core/gate/advice";
import { checkMaxDrop } from "@/lib/core/gate/changes";
import { decideGate } from "@/lib/core/gate/decide-gate";
import { seriesIn } from "@/lib/core/gate/evidence";
import { checkFloor } from "@/lib/core/gate/floors";
import { booleanDefinition } from "@/lib/core/score/scores";
import { summarize } from "@/lib/core/stats/summarize";

const RATE = booleanDefinition("Right");
const DELAY = { ...RATE, type: "decimal", min: 0, max: 10, direction: "lower" };

const floorOn = (definition, cells, floor) =>
  checkFloor(
    definition,
    summarize(
      cells.map((cell) => [cell]),
      definition,
    ),
    floor,
  ).outcome;

test.each([
  [RATE, [1, 1, 1, 0], 0.75, "holds"],
  [RATE, [1, 1, 1, "failed"], 0.8, "fails"],
  [RATE, [1, 1, 1, "errored"], 0.8, "undecided"],
  [RATE, [1, "skipped"], 1, "holds"],
  [RATE, ["skipped", "errored"], 0, "undecided"],
  [DELAY, [1, 3], 2, "holds"],
  [DELAY, [2, 3], 2, "fails"],
  [DELAY, [1, "missing"], 2, "undecided"],
  [{ ...DELAY, min: null, max: null }, [1, "missing"], 1000, "undecided"],
])("a floor on %o with %j at %d: %s", (definition, cells, floor, outcome) => {
  expect(floorOn(definition, cells, floor)).toBe(outcome);
});

test("losing a score never turns a floor that does not hold into one that does", () => {
  const scores = fc.array(
    fc.tuple(fc.integer({ min: 0, max: 1 }), fc.option(fc.constantFrom("failed", "errored", "missing"))),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(
      scores,
      fc.constantFrom(RATE, DELAY),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (pairs, definition, floor) => {
        const [whole, gappy] = [pairs.map(([value]) => value), pairs.map(([value, gap]) => gap ?? value)];
        expect(
          floorOn(definition, gappy, floor) === "holds" && floorOn(definition, whole, floor) !== "holds",
        ).toBe(false);
      },
    ),
    { seed: 1 },
  );
});

test.each([
  [RATE, "unclear", -0.01, [-0.03, 0.01], "holds"],
  [RATE, "worse", -0.02, [-0.03, -0.01], "holds"],
  [RATE, "unclear", -0.2, [-0.5, 0.1], "undecided"],
  [RATE, "worse", -0.02, [-0.04, -0.01], "undecided"],
  [RATE, "worse", -0.1, [-0.2, -0.01], "fails"],
  [RATE, "incomplete", 0, [-0.01, 0.01], "undecided"],
  [DELAY, "better", -1, [-2, -0.5], "holds"],
  [DELAY, "worse", 1, [0.5, 2], "fails"],
])("a drop of 0.03 on %o that is %s at %d %j: %s", (definition, verdict, difference, interval, outcome) => {
  const change = { definition, verdict, estimate: { difference, interval }, coverage: {} };
  expect(checkMaxDrop(change, 0.03).outcome).toBe(outcome);
});

test("a job's counters reach 0 only once the experiment has finished", () => {
  const progress = {
    generation: { total: 1, queued: 0, invoking: 0, succeeded: 1, failed: 0, indeterminate: 0 },
    grading: { total: 0, pending: 0, executing: 0, graded: 0, errored: 0, skipped: 0 },
  };
  expect(["running", "finished"].map((status) => openWork(stagesOf(status, progress)))).toEqual([1, 0]);
});

/** `scores` has each score's cells by case. A name such as `safe@2` is another version of `safe`. */
function sideOf(scores, { first = 0 } = {}) {
  const series = Object.keys(scores).map((key) => {
    const [name] = key.split("@");
    return {
      ...{ key, definitionId: name, isPairwise: false },
      source: name === "people" ? "human" : "judge",
      definition: { ...(name === "delay" ? DELAY : RATE), name },
    };
  });
  const columns = Object.values(scores);
  const cases = columns[0].map((_, index) => ({
    caseId: `c${first + index}`,
    contentHash: "",
    cells: columns.map((cells) => [cells[index]]),
  }));
  return { name: "It", series: seriesIn({ series, cases }) };
}

/** 100 cells, of which the first `count` are `cell`. */
const some = (count, cell, rest = 1) => Array.from({ length: 100 }, (_, n) => (n < count ? cell : rest));

const ALL = some(0);

function decide(baseline, candidate, rules = {}) {
  const evidence = { candidate: sideOf(candidate), baseline: baseline && sideOf(baseline) };
  const list = Object.entries(rules).map(([name, rule]) => ({ name, ...rule }));
  return decideGate(evidence, list, SUITE_ADVICE);
}

const unmet = ({ checks }) =>
  checks.filter(({ outcome }) => outcome !== "holds").map(({ outcome, code }) => `${outcome} ${code}`);

test.each([
  ["a mean alone", undefined, { delay: ALL }, {}, ["undecided no_evidence"]],
  ["every score ignored", { a: ALL }, { a: ALL }, { a: { ignore: true } }, ["undecided no_evidence"]],
  ["a mean with gaps", undefined, { a: ALL, delay: some(3, "errored") }, {}, ["undecided coverage"]],
  ["cases that nothing grades", undefined, { a: some(3, "skipped") }, {}, ["undecided coverage"]],
  ["scores that share the cases", undefined, { a: some(50, "skipped"), b: some(50, 1, "skipped") }, {}, []],
  ["2% skipped", undefined, { a: some(2, "skipped") }, { a: { floor: 1 } }, []],
  [
    "a drop on a few of the cases",
    { a: some(50, "skipped"), b: ALL },
    { a: some(50, "skipped"), b: ALL },
    { a: { maxDrop: 0.5 } },
    ["undecided coverage"],
  ],
  ["a named case alone", undefined, { a: some(1, 0) }, { a: { mustPass: ["c1"] } }, []],
  ["a named case left out", undefined, { a: some(1, 0) }, { a: { mustPass: ["x"] } }, ["fails all_pass"]],
  ["an allowed drop", { a: ALL }, { a: some(10, 0) }, { a: { maxDrop: 0.2 } }, []],
  [
    "a drop allowed on another score",
    { a: ALL, b: ALL },
    { a: ALL, b: some(10, 0) },
    { a: { maxDrop: 0.2 } },
    ["fails not_worse"],
  ],
  ["a score that neither has", undefined, { a: ALL }, { b: { floor: 1 } }, ["undecided missing_score"]],
  ["a new score that always passes", { a: ALL }, { a: ALL, b: ALL }, {}, []],
  ["a new score that does not", { a: ALL }, { a: ALL, b: some(1, 0) }, {}, ["undecided missing_score"]],
  ["a new score with a floor", { a: ALL }, { a: ALL, b: some(1, 0) }, { b: { floor: 0.9 } }, []],
  ["a new primary score", { b: ALL }, { a: ALL, b: ALL }, {}, ["undecided missing_score"]],
  ["another version", { a: ALL }, { "a@2": ALL }, { a: { floor: 0.5 } }, ["undecided evaluator_version"]],
  ["a baseline graded again", { a: ALL, "a@2": some(50, 0) }, { "a@2": some(50, 0) }, {}, []],
  ["labels on the baseline alone", { a: ALL, people: ALL }, { a: ALL }, {}, []],
  ["labels that fall", { a: ALL, people: ALL }, { a: ALL, people: some(30, 0) }, {}, ["fails not_worse"]],
  [
    "gaps on a second score",
    { a: ALL, b: ALL },
    { a: ALL, b: some(3, "errored") },
    {},
    ["undecided not_worse"],
  ],
  ["a strict gate", { a: ALL }, { a: some(1, "errored") }, { a: { strict: true } }, ["undecided strict"]],
  ["a drop of just a tenth", { a: ALL.slice(90) }, { a: some(91, 0).slice(90) }, {}, []],
  ["a large rise in a delay", { delay: [1, 1, 1] }, { delay: [1, 1, 9] }, {}, ["undecided not_worse"]],
  ["a large fall in a delay", { delay: [1, 1, 9] }, { delay: [1, 1, 1] }, {}, []],
])("%s", (_, baseline, candidate, rules, expected) => {
  expect(unmet(decide(baseline, candidate, rules))).toEqual(expected);
});

test.each([
  [100, 10, []],
  [100, 11, ["undecided pairing"]],
  [90, 0, []],
  [89, 0, ["undecided pairing"]],
])("%d cases from the %dth on, against 100, on two scores", (count, first, expected) => {
  const [few, all] = [ALL.slice(0, count), ALL].map((cells) => ({ a: cells, b: cells }));
  const sides = [sideOf(few, { first }), sideOf(all)];
  for (const [baseline, candidate] of [sides, sides.toReversed()])
    expect(unmet(decideGate({ baseline, candidate }, [], SUITE_ADVICE))).toEqual(expected);
});

test("an ignored score changes nothing, and a check that does not hold says what to do", () => {
  const cell = fc.constantFrom(1, 1, 1, 0, "failed", "errored", "skipped");
  const cells = fc.array(cell, { minLength: 12, maxLength: 12 });
  const share = fc.option(fc.constantFrom(0.2, 0.9), { nil: undefined });
  const rule = fc.record({ floor: share, maxDrop: share, minCoverage: share });
  const advice = Object.values(SUITE_ADVICE).map((word) => word("a"));

  fc.assert(
    fc.property(cells, cells, cells, cells, rule, fc.boolean(), (a, b, newA, newB, ofA, isAlone) => {
      const without = decide(isAlone ? undefined : { a }, { a: newA }, { a: ofA });
      const ignoring = decide(
        isAlone ? undefined : { b, a },
        { b: newB, a: newA },
        { a: ofA, b: { ignore: true } },
      );
      expect(ignoring.checks.filter(({ code }) => code !== "ignored")).toEqual(without.checks);
      for (const { outcome, sentence } of without.checks)
        expect(advice.some((text) => sentence.endsWith(text))).toBe(outcome !== "holds");
    }),
    { seed: 1 },
  );
});

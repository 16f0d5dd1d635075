import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareArms } from "@/lib/core/compare/compare-arms";
import { CASE_COMPARATORS, compareCases } from "@/lib/core/compare/compare-cases";
import { compareSeries } from "@/lib/core/compare/compare-series";
import { headlineOf } from "@/lib/core/compare/headline";
import { booleanDefinition } from "@/lib/core/score/scores";
import { tangoInterval, tInterval } from "@/lib/core/stats/intervals";
import { range } from "../support/files";
import { SEEDED } from "../support/random";

const PASS = booleanDefinition("Correct");
const STARS = { name: "Stars", type: "decimal", min: 0, max: 10, direction: "higher", passAt: null };
const NAMES = { baseline: "A", candidate: "B" };

/** Cases from groups of `[how many, baseline cell or cells, candidate cell or cells]`. */
const casesOf = (...groups) =>
  groups.flatMap(([count, ...sides]) => range(count).map(() => sides.map((side) => [side].flat())));

const verdictOf = (...groups) => compareSeries(casesOf(...groups), PASS).verdict;

function armsOf(series) {
  const entries = Object.entries(series);
  return [0, 1].map((side) => ({
    series: entries.map(([name]) => ({
      key: name,
      definition: booleanDefinition(name),
      source: "judge",
      isPairwise: false,
    })),
    cases: entries[0][1].map((_, n) => ({
      caseId: `c${n}`,
      contentHash: "h",
      cells: entries.map(([, cases]) => cases[n][side]),
    })),
  }));
}

describe("the method", () => {
  test("single passes and fails get Tango's interval", () => {
    const { estimate, improved, regressed } = compareSeries(casesOf([12, 0, 1], [3, 1, 0], [25, 1, 1]), PASS);
    expect(estimate).toMatchObject({
      method: "tango",
      difference: 9 / 40,
      interval: tangoInterval(12, 3, 40),
    });
    expect([improved, regressed]).toEqual([12, 3]);
  });

  test("repetitions are averaged within each case, and then get a paired t", () => {
    const { estimate } = compareSeries(casesOf([3, [0, 0], [1, 0]], [3, [1, 0], [0, 1]]), PASS);
    expect(estimate).toMatchObject({ method: "paired_t", interval: tInterval([0.5, 0.5, 0.5, 0, 0, 0]) });
  });

  test("equal differences do not give an interval of no width", () => {
    expect(compareSeries(casesOf([3, 4, 6]), STARS)).toMatchObject({
      verdict: "unclear",
      estimate: { interval: tangoInterval(3, 0, 3).map((x) => 2 * x) },
    });
    expect(compareSeries(casesOf([3, 4, 4]), STARS).estimate.interval).toEqual(
      tangoInterval(0, 0, 3).map((x) => 10 * x),
    );
  });

  test("differences that are equal but for rounding count as equal", () => {
    expect(compareSeries(casesOf([1, 0.1, 0.2], [1, 0.2, 0.3], [1, 0.7, 0.8]), STARS).verdict).toBe(
      "unclear",
    );
  });

  test("gains and losses that cancel give a difference of exactly nothing", () => {
    const cases = casesOf([7, [0, 0, 0], [1, 0, 0]], [7, [1, 1, 1], [1, 1, 0]]);
    expect(compareSeries(cases, PASS).estimate.difference).toBe(0);
  });

  test("only the repetitions that both sides have are compared", () => {
    expect(compareSeries(casesOf([30, [1], [1, 0, 0]]), PASS).estimate).toMatchObject({
      difference: 0,
      method: "tango",
    });
  });

  test("where lower is better, a fall is better", () => {
    const falling = casesOf([10, 8, 3], [10, 7, 4]);
    expect(compareSeries(falling, { ...STARS, direction: "lower" })).toMatchObject({
      verdict: "better",
      improved: 20,
    });
    expect(compareSeries(falling, { ...STARS, direction: "lower", passAt: 5 }).verdict).toBe("better");
    expect(compareSeries(falling, STARS).verdict).toBe("worse");
  });
});

describe("gaps", () => {
  test.each(["failed", "errored", "missing", "skipped"])(
    "a candidate whose hardest cases are %s is not called better",
    (gap) => {
      expect(verdictOf([12, 0, 1], [58, 1, 1])).toBe("better");
      expect(verdictOf([12, 0, 1], [58, 1, 1], [15, 1, gap], [15, 0, gap])).toBe("incomplete");
    },
  );

  test("up to 2%, a win must survive its failed attempts getting the worst score", () => {
    expect(verdictOf([8, 0, 1], [988, 1, 1], [4, 1, "failed"])).toBe("incomplete");
    expect(verdictOf([80, 0, 1], [916, 1, 1], [4, 1, "failed"])).toBe("better");
    expect(verdictOf([8, 0, 1], [988, 1, 1], [4, 1, "errored"])).toBe("better");
  });

  test("unclear stands at 2% and not above", () => {
    expect(verdictOf([98, 1, 1], [2, 1, "failed"])).toBe("unclear");
    expect(verdictOf([97, 1, 1], [3, 1, "failed"])).toBe("incomplete");
    expect(verdictOf([97, 1, 1], [3, "failed", 1])).toBe("incomplete");
  });

  test("a verdict that no gap could overturn stands", () => {
    expect(verdictOf([60, 0, 1], [30, 1, 1], [10, 1, "failed"])).toBe("better");
    expect(verdictOf([60, 1, 0], [30, 1, 1], [10, 0, "failed"])).toBe("worse");
  });

  test("a score that neither side was asked for is no gap", () => {
    expect(verdictOf([12, 0, 1], [500, "skipped", "skipped"], [5, "skipped", "failed"])).toBe("better");
  });

  test("no paired case is incomplete", () => {
    expect([verdictOf(), verdictOf([5, 1, "failed"]), verdictOf([5, "skipped", "skipped"])]).toEqual(
      Array(3).fill("incomplete"),
    );
  });
});

describe("two arms", () => {
  const cell = fc.oneof({ weight: 30, arbitrary: fc.constantFrom(0, 1) }, fc.constant("errored"));
  const anyCases = fc.integer({ min: 1, max: 3 }).chain((length) => {
    const cells = fc.array(cell, { minLength: length, maxLength: length });
    return fc.array(fc.tuple(cells, cells), { minLength: 1, maxLength: 60 });
  });

  test("the order of cases changes nothing, and swapping the arms mirrors everything", () => {
    fc.assert(
      fc.property(anyCases, (cases) => {
        const [baseline, candidate] = armsOf({ Correct: cases });
        const [forward] = compareArms(baseline, candidate).series;
        const [backward] = compareArms(candidate, { ...baseline, cases: baseline.cases.toReversed() }).series;

        expect(backward.verdict).toBe(
          { better: "worse", worse: "better" }[forward.verdict] ?? forward.verdict,
        );
        expect([backward.improved, backward.regressed]).toEqual([forward.regressed, forward.improved]);
        expect(backward.estimate?.interval).toEqual(
          forward.estimate?.interval.toReversed().map((x) => expect.closeTo(-x, 9)),
        );
      }),
      SEEDED,
    );
  });

  test("cases pair by id and content, and the rest are listed", () => {
    const [baseline, candidate] = armsOf({ Correct: casesOf([1, 0, 1], [1, 1, 1], [1, 1, 0], [2, 0, 1]) });
    candidate.cases[3].contentHash = "edited";
    candidate.cases[4].caseId = "new";

    const { series, unmatched } = compareArms(baseline, candidate);
    const cases = compareCases(baseline, candidate, series[0]).sort(CASE_COMPARATORS.regressions);
    expect(series[0].pairedCases).toBe(3);
    expect(unmatched).toEqual({ revised: 1, onlyBaseline: 1, onlyCandidate: 1 });
    expect(cases.map(({ caseId, change }) => `${caseId} ${change}`)).toEqual([
      "c2 regression",
      "c0 improvement",
      "c1 unchanged",
      "c3 unmatched",
      "c4 unmatched",
      "new unmatched",
    ]);
  });

  test("another series that is worse takes the headline, at its wider interval", () => {
    const gain = casesOf([20, 0, 1], [80, 1, 1]);
    const clear = compareArms(...armsOf({ Correct: gain, Polite: casesOf([12, 1, 0], [88, 1, 1]) }));
    expect(clear.verdict).toBe("worse");
    expect(headlineOf(clear.series, NAMES)).toEqual({
      sentence: expect.stringMatching(/^B is worse on Polite: −12\.0 points/),
      detail: expect.stringMatching(/^It is better on Correct: \+20\.0 points/),
    });

    const slight = casesOf([4, 1, 0], [96, 1, 1]);
    expect(compareSeries(slight, PASS).verdict).toBe("worse");
    expect(compareArms(...armsOf({ Correct: gain, Polite: slight })).verdict).toBe("better");
  });

  test("gaps in another series that looks worse do not leave the headline at better", () => {
    const { verdict, series } = compareArms(
      ...armsOf({
        Correct: casesOf([30, 0, 1], [10, 1, 1]),
        Polite: casesOf([7, 1, 0], [30, 1, 1], [3, "errored", 1]),
      }),
    );
    expect(verdict).toBe("incomplete");
    expect(headlineOf(series, NAMES).sentence).toBe("No verdict: B may be worse on Polite");
  });

  test("series of different evaluator versions are never compared", () => {
    const [baseline, candidate] = armsOf({ Correct: casesOf([20, 0, 1]) });
    candidate.series[0].key = "another version";
    const comparison = compareArms(baseline, candidate);
    expect(comparison).toMatchObject({ verdict: "incomplete", series: [] });
    expect(headlineOf(comparison.series, NAMES).sentence).toMatch(/^No verdict/);
  });

  test("unclear says what could be hiding, and how many cases would settle it", () => {
    const { series } = compareArms(...armsOf({ Correct: casesOf([15, 0, 1], [10, 1, 0], [75, 1, 1]) }));
    expect(headlineOf(series, NAMES)).toEqual({
      sentence: "No clear difference: +5.0 points (−5.0 to 15.1) on 100 cases",
      detail:
        "B could be up to 5.0 points worse or 15.1 points better than A. About 785 cases in all would settle a difference of this size.",
    });
  });
});

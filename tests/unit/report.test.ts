import fc from "fast-check";
import { Lexer, marked } from "marked";
import { describe, expect, test } from "vitest";
import { compareArms } from "@/lib/core/compare/compare-arms";
import { CASE_COMPARATORS, compareCases } from "@/lib/core/compare/compare-cases";
import { markdownOf } from "@/lib/core/compare/markdown";
import { reportOf } from "@/lib/core/compare/report";
import { defaultPrimary } from "@/lib/core/compare/selection";
import { describeTradeOff } from "@/lib/core/compare/trade-off";
import { booleanDefinition } from "@/lib/core/score/scores";
import { tangoInterval } from "@/lib/core/stats/intervals";
import { reliabilityOf } from "@/lib/core/stats/reliability";
import { summarizeArm } from "@/lib/services/results/load-arm";
import { range } from "../support/files";
import { SEEDED, seededRandom } from "../support/random";
const PASS = booleanDefinition("Correct");
const FREE = { costUsd: null, median: null, p95: null };
const seriesOf = (definition, rest) => ({
  key: definition.name,
  definition,
  source: "api",
  isPairwise: false,
  ...rest,
});

/** `cases` gives each case's repetitions on the one series. */
const armOf = (name, cases, { info = seriesOf(PASS), ...rest } = {}) => ({
  ...{ name, status: "finished", repetitions: 1, unfinished: [], expense: FREE },
  evidence: {
    series: [info],
    cases: cases.map((cells, n) => ({ caseId: `c${n}`, contentHash: "h", cells: [[cells].flat()] })),
  },
  ...rest,
});

const passing = (name, count, rest) =>
  armOf(
    name,
    range(100).map((n) => Number(n < count)),
    rest,
  );
const report = (...arms) => reportOf(arms, defaultPrimary(arms[0].evidence, arms[1].evidence));

describe("several candidates", () => {
  test("each gets an interval at 1 − 0.05/k, so a narrow win alone is no win among four", () => {
    const [base, narrow] = [passing("Base", 50), passing("Narrow", 55)];
    expect(report(base, narrow).verdict).toBe("better");

    const { verdict, headline, contests } = report(
      base,
      narrow,
      passing("C", 50),
      passing("D", 49),
      passing("E", 20),
    );
    expect(contests[0].series[0].estimate.interval).toEqual(tangoInterval(5, 0, 100, 0.05 / 4));
    expect([verdict, headline.sentence]).toEqual(["unclear", "No candidate is clearly better than Base"]);
    expect(headline.detail).toMatch(/^This goes by Correct. Narrow could be up to .* E is worse\.$/);
  });

  test("the headline names the largest gain, and does not rank it above another winner", () => {
    expect(
      report(passing("Base", 50), passing("Good", 70), passing("Best", 80), passing("Same", 50)),
    ).toMatchObject({
      verdict: "better",
      lead: 1,
      headline: {
        sentence: expect.stringMatching(/^Best is better than Base: \+30\.0 points/),
        detail:
          "This goes by Correct. Good is better too, and this does not show which of them is best. Same is not clearly different.",
      },
    });
  });

  test("one that is worse only on another score has that score named", () => {
    const withTone = (name, correct, tone) => {
      const [first, second] = [passing(name, correct), passing(name, tone)].map((arm) => arm.evidence);
      const cases = first.cases.map((item, n) => ({
        ...item,
        cells: [...item.cells, ...second.cases[n].cells],
      }));
      return armOf(name, [], {
        evidence: { series: [...first.series, seriesOf(booleanDefinition("Tone"))], cases },
      });
    };
    const arms = [
      withTone("Base", 40, 80),
      withTone("Good", 70, 80),
      withTone("Rude", 90, 20),
      withTone("Bad", 10, 80),
    ];
    expect(report(...arms).headline.detail).toBe(
      "This goes by Correct. Bad is worse. Rude is worse on Tone.",
    );
  });

  test("with no winner, one that has no verdict keeps the answer open", () => {
    const [base, bad] = [passing("Base", 50), passing("Bad", 10)];
    expect(report(base, bad, passing("Worst", 0)).verdict).toBe("worse");
    expect(report(base, bad, armOf("Crashed", Array(100).fill("failed"))).verdict).toBe("incomplete");
  });
});

test("where lower is better, a fall is an improvement in the verdict, the cases and their order", () => {
  const info = seriesOf({ ...PASS, name: "Seconds", type: "decimal", direction: "lower" });
  const [slow, fast] = [
    armOf(
      "Slow",
      range(30).map(() => 10),
      { info },
    ),
    armOf(
      "Fast",
      range(30).map((n) => (n === 7 ? 12 : 5 + (n % 3))),
      { info },
    ),
  ];

  expect(report(slow, fast).headline.sentence).toMatch(/^Fast is better: −3\.80 /);
  expect(report(slow, slow, fast).lead).toBe(1);
  const cases = compareCases(slow.evidence, fast.evidence, info);
  expect(cases.filter(({ change }) => change === "regression")).toMatchObject([{ caseId: "c7" }]);
  for (const order of ["regressions", "lowest"])
    expect(cases.toSorted(CASE_COMPARATORS[order])[0].caseId).toBe("c7");
  expect(cases.toSorted(CASE_COMPARATORS.improvements)[0].gain).toBe(5);
});

test("shuffling the cases changes no figure, and swapping the arms mirrors every figure", () => {
  const cell = fc.oneof(
    { weight: 12, arbitrary: fc.integer({ min: 0, max: 10 }) },
    fc.constantFrom("failed", "errored", "skipped"),
  );
  const side = fc.array(cell, { minLength: 3, maxLength: 3 });
  const scale = fc.record({
    direction: fc.constantFrom("higher", "lower"),
    passAt: fc.constantFrom(null, 6),
  });
  const rounded = (value) =>
    JSON.parse(
      JSON.stringify(value, (_, item) => (typeof item === "number" ? Number(item.toFixed(9)) + 0 : item)),
    );

  fc.assert(
    fc.property(
      fc.array(fc.tuple(side, side), { minLength: 2, maxLength: 25 }),
      scale,
      fc.nat(),
      (pairs, shape, seed) => {
        const info = seriesOf({ ...PASS, type: "integer", min: 0, max: 10, ...shape });
        const [a, b] = [0, 1].map(
          (index) =>
            armOf(
              "AB"[index],
              pairs.map((pair) => pair[index]),
              { info },
            ).evidence,
        );
        const random = seededRandom(seed);
        const shuffled = (arm) => ({
          ...arm,
          cases: arm.cases
            .map((item) => [random(), item])
            .sort(([x], [y]) => x - y)
            .map(([, item]) => item),
        });
        const figures = (first, second) => {
          const { verdict, observed, ...series } = compareArms(first, second).series[0];
          const changes = compareCases(first, second, info).map(({ caseId, gain, isFlaky }) => [
            caseId,
            { gain, isFlaky },
          ]);
          return {
            ...series,
            observed,
            changes: Object.fromEntries(changes),
            own: [first, second].map((arm) => summarizeArm(arm)),
          };
        };

        const forward = figures(a, b);
        expect(rounded(figures(shuffled(a), shuffled(b)))).toEqual(rounded(forward));

        const { estimate, summaries, coverage, improved, regressed, observed, changes, own } = forward;
        const exchanged = ({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline });
        const mirrored = {
          ...{ ...forward, improved: regressed, regressed: improved, own: own.toReversed() },
          observed: { better: "worse", worse: "better" }[observed] ?? observed,
          summaries: exchanged(summaries),
          coverage: exchanged(coverage),
          changes: Object.fromEntries(
            Object.entries(changes).map(([id, change]) => [id, { ...change, gain: -change.gain }]),
          ),
          estimate: estimate && {
            ...estimate,
            ...exchanged(estimate),
            difference: -estimate.difference,
            interval: estimate.interval.map((x) => -x).reverse(),
          },
        };
        expect(rounded(figures(b, a))).toEqual(rounded(mirrored));
      },
    ),
    SEEDED,
  );
});

test("pass@k and pass^k are the shares of all draws of k repetitions in which some, and all, pass", () => {
  const draws = (cells, k) =>
    k === 0
      ? [[]]
      : cells.flatMap((cell, index) => draws(cells.slice(index + 1), k - 1).map((rest) => [cell, ...rest]));

  fc.assert(
    fc.property(
      fc.array(fc.array(fc.nat(1), { minLength: 5, maxLength: 5 }), { minLength: 1, maxLength: 6 }),
      (cases) => {
        for (const { k, passAtK, passAllK } of reliabilityOf(cases, PASS).byK) {
          const all = cases.flatMap((cells) => draws(cells, k));
          expect(passAtK).toBeCloseTo(all.filter((draw) => draw.some(Boolean)).length / all.length, 12);
          expect(passAllK).toBeCloseTo(all.filter((draw) => draw.every(Boolean)).length / all.length, 12);
        }
      },
    ),
    SEEDED,
  );
});

test.each([
  [0.002, "costs 2.0 times as much: $2.00 against $1.00 for 1,000 answers."],
  [0.0006, "costs 40% less"],
  [0.00102, "costs about the same"],
  [null, "The difference in cost is unknown."],
])("a cost of %s against $0.001 is told as: %s", (costUsd, text) => {
  const { cost, time } = describeTradeOff(
    "New",
    { costUsd: 0.001, median: 900, p95: 2000 },
    { costUsd, median: 1200, p95: 3100 },
  );
  expect(cost).toContain(text);
  expect(time).toBe("New is slower: a median of 1.2 s against 900 ms, and a p95 of 3.1 s against 2.0 s.");
});

test("with scores missing, the sentence and the table give the same figures, and they subtract", () => {
  const base = armOf("Base", [1, 1, 1, "errored", 1, 0, 0, 0, 0, 0]);
  const next = armOf("Next", ["failed", "failed", 1, 1, 1, 1, 1, 0, 0, 0]);
  const result = report(base, next);
  const { summaries, estimate } = result.contests[0].series[0];

  expect(summaries).toMatchObject({
    baseline: { figure: 2 / 7, passed: 2, coverage: { graded: 7, errored: 1 } },
    candidate: { figure: 4 / 7, passed: 4, coverage: { graded: 7, failed: 2 } },
  });
  expect(estimate).toMatchObject({ baseline: 2 / 7, candidate: 4 / 7 });
  expect(markdownOf("Base", result)).toContain("| 28.6% (1 missing) | 57.1% (2 missing) | +28.6 points");
});

test("in Markdown, a name stays text", () => {
  const name = "[x](http://a.example) | <b>*hi*</b> `code` @all www.a.example";
  const tokens = Lexer.lex(markdownOf(name, report(passing(name, 50), passing(`${name} 2`, 80))));
  const kinds = new Set();
  marked.walkTokens(tokens, ({ type }) => void kinds.add(type));

  expect([...kinds].sort()).toEqual(["escape", "heading", "paragraph", "space", "table", "text"]);
  expect(tokens.find(({ type }) => type === "table").rows).toMatchObject([
    { 4: { text: expect.stringContaining("+30.0 points") }, 5: { text: "better" } },
  ]);
});

test("a faster median does not hide a slower tail", () => {
  const { time } = describeTradeOff(
    "New",
    { ...FREE, median: 1000, p95: 1200 },
    { ...FREE, median: 900, p95: 45_000 },
  );
  expect(time).toMatch(/^New is usually faster, but slower at its slowest:/);
});

test("with several arms, a refusal says which has which version", () => {
  const judged = (name, version) =>
    passing(name, 50, {
      info: seriesOf(PASS, {
        key: `v${version}`,
        evaluator: { id: "e", name: "Correct", version, versionId: `v${version}` },
      }),
    });
  expect(report(judged("Base", 1), judged("New", 2), judged("Old", 1))).toMatchObject({
    caveats: [
      expect.stringContaining("version 2 of Correct, but version 1 graded Base and version 1 graded Old."),
    ],
    remedies: [{ arm: 0 }, { arm: 2 }],
  });
});

import { expect, test } from "vitest";
import { seededRandom } from "../support/random";
import { winnerShare } from "../support/simulate";

const RATES = [0.05, 0.25, 0.5, 0.75, 0.95];

// Small sets come closest to the limit and are cheap, so they get the most trials.
test.each([
  [5, 4000],
  [10, 3000],
  [20, 2000],
  [50, 1500],
  [200, 1000],
  [1000, 1000],
])("two equal agents on %i cases give a winner at most 7 times in 100", (cases, trials) => {
  const random = seededRandom(cases);
  for (const rate of cases < 1000 ? RATES : [0.05, 0.5, 0.95]) {
    for (const count of cases < 200 ? [1, 2, 3, 4, 5] : [1, 2, 5]) {
      const share = winnerShare({ cases, rates: [rate, rate], repetitions: [count, count], trials, random });
      expect(share, `rate ${rate}, ${count} repetitions`).toBeLessThanOrEqual(0.07);
    }
  }
});

test("one repetition against five gives no more false winners", () => {
  const random = seededRandom(15);
  for (const rate of RATES) {
    expect(
      winnerShare({ cases: 30, rates: [rate, rate], repetitions: [5, 1], trials: 2000, random }),
    ).toBeLessThanOrEqual(0.07);
  }
});

test("a real gain is found, so the limit is not met by never deciding", () => {
  const share = winnerShare({
    cases: 400,
    rates: [0.5, 0.65],
    repetitions: [1, 1],
    trials: 200,
    random: seededRandom(7),
  });
  expect(share).toBeGreaterThan(0.95);
});

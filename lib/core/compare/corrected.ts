// A judge's figure for one experiment, or its difference between two, corrected by people's labels.
import { mayBeTrainingExample } from "../evaluator/held-out";
import { ENOUGH_LABELS } from "../evaluator/judge-check";
import { figureOf, isRate, type Definition } from "../score/scores";
import { coverageOf, gapCount, isGraded, type Cell } from "../stats/cells";
import { correctedMean, labelsNeeded, meanWithSlope, type Judged } from "../stats/corrected";
import { clamp, clipInterval, type Interval } from "../stats/intervals";
import { mean, standardDeviation } from "../stats/moments";
import { hasSeries, type Arm, type ArmCase, type SeriesInfo } from "./arm";
import { asksTheSame } from "./asks-the-same";
import { MAX_MISSING, type SeriesComparison, type Verdict } from "./compare-series";

export interface CorrectedFigure {
  figure: number;
  interval: Interval;
  labelledCases: number;
}

export interface CorrectedDifference {
  difference: number;
  interval: Interval;
  baseline: number;
  candidate: number;
  verdict: Verdict;
  labelledCases: number;
  /** The judge's own difference lies outside `interval`. */
  contradictsJudge: boolean;
}

export interface PeopleCheck {
  /** Null under `ENOUGH_LABELS` labelled cases. */
  corrected: CorrectedDifference | null;
  labelledCases: number;
  /** About how many labelled cases in all would settle it. Null if it is settled, or if all the cases would not do. */
  labelsToSettle: number | null;
}

const isCorrectable = ({ question, definition }: SeriesInfo) => question !== undefined && isRate(definition);

/** A review of all cases is dealt in the dataset's order, so a part of it is no random sample. */
function isRepresentative({ series, cases }: Arm, index: number): boolean {
  const review = series[index]?.review;
  if (!review || review.isFiltered) return false;
  if (review.isRandom) return true;
  const { missing, graded } = coverageOf(cases.map(({ cells }) => cells[index] ?? []));
  return missing <= MAX_MISSING * (missing + graded);
}

function passRate(cells: readonly Cell[] = [], definition: Definition): number | undefined {
  const graded = cells.filter(isGraded);
  return graded.length > 0 ? mean(graded.map((cell) => figureOf(cell, definition))) : undefined;
}

/** Each case's pass rate by the judge and by people. Undefined for a case with nothing to judge. */
function judgedCases(arm: Arm, cases: readonly ArmCase[], judge: SeriesInfo, other = arm) {
  const asking = [...arm.series.entries()].filter(
    ([, info]) => info.review && asksTheSame(judge, info) && (!info.isPairwise || hasSeries(other, info.key)),
  );
  const reviews = asking.filter(([index]) => isRepresentative(arm, index));
  const peopleOn = ({ caseId, cells }: ArmCase) => {
    const hasTaught = asking.some(
      ([index, { review }]) =>
        cells[index]?.some(isGraded) && mayBeTrainingExample(caseId, review?.createdAt, judge.learnedAt),
    );
    const rates = hasTaught
      ? []
      : reviews.flatMap(([index, info]) => passRate(cells[index], info.definition) ?? []);
    return rates.length > 0 ? mean(rates) : undefined;
  };

  const own = arm.series.findIndex(({ key }) => key === judge.key);
  const rates = cases.map(({ cells }) => passRate(cells[own], judge.definition));
  const usual = mean(rates.filter((rate) => rate !== undefined));
  return cases.map((item, index): Judged | undefined => {
    // An output whose verdict could not be read still counts. Any value would do, since the labels correct it.
    const rate = rates[index] ?? (item.cells[own]?.includes("errored") ? usual : NaN);
    return Number.isNaN(rate) ? undefined : { judge: rate, people: peopleOn(item) };
  });
}

const countLabelled = (cases: Judged[]) => cases.filter(({ people }) => people !== undefined).length;

const asRate = (value: number) => clamp(value, [0, 1]);

/** Null for any series but a judge's pass rate with enough labels. */
export function correctedFigure(arm: Arm, judge: SeriesInfo): CorrectedFigure | null {
  if (!isCorrectable(judge) || judge.isPairwise || !arm.series.some(({ review }) => review)) return null;
  const cases = judgedCases(arm, arm.cases, judge).filter((item) => item !== undefined);
  const labelledCases = countLabelled(cases);
  if (labelledCases < ENOUGH_LABELS) return null;

  const { estimate, interval } = correctedMean(cases);
  return { figure: asRate(estimate), interval: [asRate(interval[0]), asRate(interval[1])], labelledCases };
}

/** Failed and missing outputs have no label either. As for any series, the verdict must hold whatever they hide. */
function verdictOf([low, high]: Interval, coverage: SeriesComparison["coverage"]): Verdict {
  const [before = 0, after = 0] = [coverage.baseline, coverage.candidate].map(
    (side) => (side.failed + side.missing) / (gapCount(side) + side.graded),
  );
  const isFew = Math.max(before, after) <= MAX_MISSING;
  const lost = Math.min(1, before + after);

  if (low > 0) return low * (1 - lost) > (isFew ? after : lost) ? "better" : "incomplete";
  if (high < 0) return isFew || high * (1 - lost) < -lost ? "worse" : "incomplete";
  return isFew ? "unclear" : "incomplete";
}

/** What people's labels say of a judge's comparison. Undefined for any series but a judge's pass or win rate. */
export function checkByPeople(
  [baseline, candidate]: [Arm, Arm],
  paired: readonly [ArmCase, ArmCase][],
  judge: SeriesInfo,
  { estimate: own, coverage, confidence }: SeriesComparison,
): PeopleCheck | undefined {
  if (!isCorrectable(judge) || !own) return undefined;

  const sideOf = (arm: Arm, side: 0 | 1, other: Arm) =>
    judgedCases(
      arm,
      paired.map((sides) => sides[side]),
      judge,
      other,
    );
  const firsts = sideOf(baseline, 0, candidate);
  const seconds = sideOf(candidate, 1, baseline);
  const baselines: Judged[] = [];
  const differences: Judged[] = [];
  for (const [index, first] of firsts.entries()) {
    const second = seconds[index];
    if (!first || !second) continue;
    const people =
      first.people === undefined || second.people === undefined ? undefined : second.people - first.people;
    baselines.push(people === undefined ? { judge: first.judge } : first);
    differences.push({ judge: second.judge - first.judge, people });
  }

  const labelledCases = countLabelled(differences);
  const alpha = 1 - confidence;
  const reachable = (count: number) =>
    count <= differences.length && differences.length >= ENOUGH_LABELS && labelledCases < differences.length
      ? Math.min(differences.length, Math.max(count, ENOUGH_LABELS, labelledCases + 1))
      : null;
  if (labelledCases < ENOUGH_LABELS) {
    // Nothing is known of the judge yet, so this counts on people alone, whose answers vary as the judge's do.
    const spread = standardDeviation(differences.map(({ judge }) => judge)) ** 2;
    const labelsToSettle = reachable(labelsNeeded(own.difference, { spread, floor: 0 }, alpha));
    return { corrected: null, labelledCases, labelsToSettle };
  }

  const result = correctedMean(differences, alpha);
  const interval = clipInterval(result.interval, [-1, 1]);
  const before = meanWithSlope(baselines, result.slope);
  const corrected = {
    difference: clamp(result.estimate, [-1, 1]),
    interval,
    baseline: asRate(before),
    candidate: asRate(before + result.estimate),
    verdict: verdictOf(interval, coverage),
    labelledCases,
    contradictsJudge: own.difference < interval[0] || own.difference > interval[1],
  };
  const size = corrected.contradictsJudge ? corrected.difference : own.difference;
  const labelsToSettle =
    corrected.verdict === "unclear" ? reachable(labelsNeeded(size, result, alpha)) : null;
  return { corrected, labelledCases, labelsToSettle };
}

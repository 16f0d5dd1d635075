import type { Coverage } from "../stats/cells";
import { summarize, type Summary } from "../stats/summarize";
import { cellsReader, hasSeries, type Arm, type SeriesInfo } from "./arm";
import { align, gradedOnBoth, type CasePair } from "./case-pair";
import type { Mismatch } from "./compare-cases";
import { compareSeries, type SeriesComparison, type Verdict } from "./compare-series";
import type { ComparedSeries } from "./compared-series";
import { checkByPeople } from "./corrected";
import { deciding } from "./deciding";
import { sharedSeries } from "./earlier-rules";
import { alphaOf, notNeeded } from "./early-stop";
import { pairCases } from "./pairing";

export interface Comparison {
  /** The primary series' verdict, unless another series is worse, or may be. */
  verdict: Verdict;
  /** The series that both arms have, the primary one first. Empty if either arm lacks the primary one. */
  series: ComparedSeries[];
  unshared: { baseline: SeriesInfo[]; candidate: SeriesInfo[] };
  unmatched: Record<Mismatch, number>;
}

interface Options {
  /** Defaults to the candidate's first series that the baseline has too. */
  primaryKey?: string;
  /** How many candidates are set against this baseline. Each is one more chance of a false winner. */
  candidates?: number;
  /** Decides by the primary judge's corrected difference, even where it does not contradict the judge. */
  isCorrected?: boolean;
}

export function compareArms(
  baseline: Arm,
  candidate: Arm,
  { primaryKey, candidates = 1, isCorrected }: Options = {},
): Comparison {
  const inBoth = sharedSeries(baseline, candidate, primaryKey).sort(
    (a, b) => Number(b.key === primaryKey) - Number(a.key === primaryKey),
  );
  const shared = (primaryKey === undefined || inBoth[0]?.key === primaryKey ? inBoth : []).map((info) =>
    jointInfo(info, baseline),
  );
  const { paired, revised, onlyBaseline, onlyCandidate } = pairCases(baseline.cases, candidate.cases);
  // Each further series that can give a verdict is one more chance of a false alarm.
  const chances = Math.max(1, shared.filter(({ review }) => !review?.isFiltered).length);

  const alpha = alphaOf(candidate.earlyStop) / candidates;
  const unrun = notNeeded(candidate.earlyStop);

  const series = shared.map((info, index): ComparedSeries => {
    const cellsOf = cellsReader(baseline, candidate, info.key);
    const pairs = paired.map((sides) => align(cellsOf(sides)));
    const comparison = compareOn(info, pairs, alpha / (index === 0 ? 1 : chances));
    const scored = pairs.map(gradedOnBoth);
    const summaryOf = (side: 0 | 1, gaps: Coverage): Summary => {
      const summary = summarize(
        scored.map((pair) => pair[side]),
        info.definition,
      );
      return { ...summary, coverage: { ...gaps, graded: summary.coverage.graded } };
    };
    const { coverage } = comparison;
    const people = checkByPeople([baseline, candidate], paired, info, comparison);
    const goesByPeople = (isCorrected && index === 0) || people?.corrected?.contradictsJudge;
    return {
      ...info,
      ...comparison,
      ...(unrun > 0 && { isEarly: true }),
      ...(people && { people }),
      ...(goesByPeople && { goesByPeople }),
      summaries: { baseline: summaryOf(0, coverage.baseline), candidate: summaryOf(1, coverage.candidate) },
    };
  });

  const alone = (own: Arm, other: Arm) =>
    own.series.filter(({ key, isPairwise }) => !hasSeries(other, key) && !isPairwise);
  return {
    verdict: overallVerdict(series.map(deciding)),
    series,
    unshared: { baseline: alone(baseline, candidate), candidate: alone(candidate, baseline) },
    unmatched: {
      revised: revised.length,
      onlyBaseline: Math.max(0, onlyBaseline.length - unrun),
      onlyCandidate: onlyCandidate.length,
    },
  };
}

/** A human series counts as open, or as picked by a filter, if it is so on either side. */
export function jointInfo(info: SeriesInfo, baseline: Arm): SeriesInfo {
  const other = baseline.series.find(({ key }) => key === info.key)?.review;
  const review = info.review && {
    ...info.review,
    isOpen: info.review.isOpen || !!other?.isOpen,
    isFiltered: info.review.isFiltered || !!other?.isFiltered,
  };
  return { ...info, review };
}

export function compareOn(
  { definition, review }: SeriesInfo,
  pairs: readonly CasePair[],
  alpha: number,
): SeriesComparison {
  const comparison = compareSeries(pairs, definition, alpha);
  // Cases that a filter picked by their results say nothing of the rest, so they give no verdict.
  return review?.isFiltered ? { ...comparison, verdict: "incomplete" } : comparison;
}

export const isClear = (verdict: Verdict) => verdict === "better" || verdict === "worse";

/** Whether a series looks worse, and only its gaps prevent that verdict. */
export function mayBeWorse({ verdict, observed, review }: ComparedSeries): boolean {
  return verdict === "incomplete" && observed === "worse" && !review?.isFiltered;
}

function overallVerdict(series: ComparedSeries[]): Verdict {
  if (series.some(({ verdict }) => verdict === "worse")) return "worse";
  return series.some(mayBeWorse) ? "incomplete" : (series[0]?.verdict ?? "incomplete");
}

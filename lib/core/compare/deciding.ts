import type { Definition } from "../score/scores";
import type { SeriesComparison } from "./compare-series";
import type { ComparedSeries } from "./compared-series";
import type { CorrectedDifference } from "./corrected";

export function correctedDefinition(definition: Definition): Definition {
  return { ...definition, name: `${definition.name} (corrected by people)` };
}

/** A judge's comparison, with the corrected difference and verdict in place of its own. */
export function withCorrection<Own extends SeriesComparison & { definition: Definition }>(
  own: Own,
  { difference, interval, baseline, candidate, verdict }: CorrectedDifference,
): Own {
  return {
    ...own,
    definition: correctedDefinition(own.definition),
    estimate: { difference, interval, baseline, candidate, method: "corrected" },
    observed: interval[0] > 0 ? "better" : interval[1] < 0 ? "worse" : "unclear",
    verdict,
    casesToSettle: null,
    isEarly: false,
  };
}

/** Null for a series with no corrected difference. */
export function asCorrected(series: ComparedSeries): ComparedSeries | null {
  const corrected = series.people?.corrected;
  if (!corrected) return null;

  const { baseline, candidate } = series.summaries;
  const summaries = {
    baseline: { ...baseline, figure: corrected.baseline },
    candidate: { ...candidate, figure: corrected.candidate },
  };
  return { ...withCorrection(series, corrected), summaries };
}

/** The series as a verdict goes by it. */
export function deciding(series: ComparedSeries): ComparedSeries {
  if (!series.goesByPeople) return series;
  return asCorrected(series) ?? { ...series, verdict: "incomplete", observed: "incomplete" };
}

// Series that were graded by rules which have changed since. They compare only with each other.
import { hasSeries, type Arm, type SeriesInfo } from "./arm";

export const usesEarlierRules = ({ earlierRules }: SeriesInfo) => earlierRules !== undefined;

/** Whether the same evaluator version has since graded by today's rules. */
function isSuperseded(info: SeriesInfo, among: readonly SeriesInfo[]): boolean {
  return (
    usesEarlierRules(info) &&
    among.some(
      (other) => !usesEarlierRules(other) && other.evaluator?.versionId === info.evaluator?.versionId,
    )
  );
}

/** The candidate's series that the baseline has too. Once today's rules have graded both, earlier ones are left out. */
export function sharedSeries(baseline: Arm, candidate: Arm, keptKey?: string): SeriesInfo[] {
  const inBoth = candidate.series.filter(({ key }) => hasSeries(baseline, key));
  return inBoth.filter((info) => info.key === keptKey || !isSuperseded(info, inBoth));
}

export function toGradeAgain({ series }: Pick<Arm, "series">): SeriesInfo[] {
  return series.filter((info) => usesEarlierRules(info) && !isSuperseded(info, series));
}

/** Whether one of the other arms has the same evaluator version, but graded only under different rules. */
export function isCutOff(info: SeriesInfo, others: Pick<Arm, "series">[]): boolean {
  return others.some(
    (other) =>
      !hasSeries(other, info.key) &&
      other.series.some(({ evaluator }) => evaluator && evaluator.versionId === info.evaluator?.versionId),
  );
}

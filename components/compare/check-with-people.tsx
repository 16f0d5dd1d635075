import type { ComparisonResult, ComparisonView } from "@/lib/actions/views";
import { asksTheSame } from "@/lib/core/compare/asks-the-same";
import { ENOUGH_LABELS } from "@/lib/core/evaluator/judge-check";
import { capitalized, plural } from "@/lib/core/values/text";
import { SendSampleButton } from "../evaluators/send-sample-button";

/** The most cases that one press sends. A team can look at the verdict before it labels more. */
const MOST_AT_ONCE = 150;

/** Some cases may get no label, and the number that would settle it is only an estimate. */
const FEWEST_AT_ONCE = 50;

/** Offers a blind review of a random sample from both sides, until people have settled what the judge says. */
export function CheckWithPeople({
  arms,
  result,
}: {
  arms: ComparisonView["arms"];
  result: ComparisonResult;
}) {
  const { contests, focus, baselinePassId } = result;
  const [series, ...others] = contests[focus - 1]?.series ?? [];
  if (!series?.people || !baselinePassId || series.pairedCases < ENOUGH_LABELS) return null;

  // A sample that still waits for labels comes first.
  const isUnderWay = others.some(
    (other) =>
      other.review?.isOpen &&
      other.review.isRandom &&
      other.coverage.candidate.missing + other.coverage.baseline.missing > 0 &&
      asksTheSame(series, other),
  );
  if (isUnderWay) return null;

  const { corrected, labelledCases, labelsToSettle } = series.people;
  if (corrected && labelsToSettle === null) return null;
  const wanted = Math.max(FEWEST_AT_ONCE, (labelsToSettle ?? Infinity) - labelledCases);
  const size = Math.min(MOST_AT_ONCE, wanted, series.pairedCases - labelledCases);
  if (size < 1) return null;

  const difference =
    contests.length > 1 ? `the difference that ${contests[focus - 1]?.name} makes` : "this difference";
  const settle = labelsToSettle
    ? `Labels on about ${plural(labelsToSettle, "case")} would settle whether people see ${difference} too.`
    : `${capitalized(difference)} is too small for labels to settle, but they would show whether the judge favours a side.`;
  return (
    <div className="mt-2 flex flex-wrap items-center gap-x-3 gap-y-1 print:hidden">
      <SendSampleButton passId={baselinePassId} comparedWithId={arms[focus]?.run.id} size={size}>
        Check with people
      </SendSampleButton>
      <p className="flex-1 basis-64 text-xs text-muted">
        {!corrected && settle} This makes a blind review of{" "}
        {plural(size, labelledCases ? "more case" : "case")}, drawn at random.
      </p>
    </div>
  );
}

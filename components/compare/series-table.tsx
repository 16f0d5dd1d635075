import type { ReactNode } from "react";
import { armLetter, sourceOf } from "@/lib/core/compare/arm";
import type { ComparedSeries } from "@/lib/core/compare/compared-series";
import { asCorrected } from "@/lib/core/compare/deciding";
import type { CandidateComparison } from "@/lib/core/compare/overall";
import { describeWinRate } from "@/lib/core/review/preference";
import { figureSign, isRate } from "@/lib/core/score/scores";
import { gapCount } from "@/lib/core/stats/cells";
import { formatFigure, formatNumber } from "@/lib/core/values/format";
import { formatCount } from "@/lib/core/values/text";
import { CheckBadge } from "../evaluators/check-badge";
import { describePassed, describeProvisional } from "../experiments/wording";
import { cn } from "../ui/cn";
import { ArmName } from "./arm-name";
import { DifferenceRow, DifferenceTable, Figure } from "./difference-row";
import { axisLimitOf } from "./interval-plot";

const isCorrected = ({ estimate }: ComparedSeries) => estimate?.method === "corrected";

/** The series, and below it its figure corrected by people. */
function withCorrected(series: ComparedSeries): ComparedSeries[] {
  const corrected = asCorrected(series);
  return corrected
    ? [series, { ...corrected, key: `${series.key} corrected`, judgeCheck: undefined }]
    : [series];
}

/** Lines for the number passed, the mean of a score with a pass mark, and any gaps, the most important last. */
function countOf(series: ComparedSeries, side: "baseline" | "candidate"): string[] {
  if (isCorrected(series)) return [`${formatCount(series.people?.labelledCases ?? 0)} labelled`];
  const { definition } = series;
  const summary = series.summaries[side];
  const { mean, coverage } = summary;
  const graded = formatCount(coverage.graded);
  const count = describePassed(summary, `of ${graded}`) ?? `${graded} graded`;
  return [
    count,
    ...(definition.passAt !== null && mean !== null ? [`mean ${formatNumber(mean)}`] : []),
    ...(gapCount(coverage) > 0 ? [`${formatCount(gapCount(coverage))} missing`] : []),
  ];
}

function aboutOf(series: ComparedSeries, arm: number, isPrimary: boolean): string {
  const { baseline, candidate } = series.coverage;
  const about = [
    isPrimary && !series.goesByPeople && "Primary",
    isCorrected(series) ? "Judge and people" : sourceOf(series),
    series.goesByPeople && (isCorrected(series) ? "decides" : "does not decide"),
    figureSign(series.definition) === -1 && "lower is better",
    describeProvisional(series, baseline.missing > candidate.missing ? baseline : candidate),
    series.isPairwise &&
      series.estimate &&
      `${armLetter(arm)}'s win rate ${describeWinRate(series.estimate)}`,
  ];
  return about.filter(Boolean).join(" · ");
}

/** Every series, with a row for each candidate that shares it with the baseline. */
export function SeriesTable({ baseline, contests }: { baseline: string; contests: CandidateComparison[] }) {
  const all = contests.flatMap(({ name, series }, index) =>
    series.flatMap(withCorrected).map((item) => ({ ...item, name, arm: index + 1 })),
  );
  const keys = [...new Set(all.map(({ key }) => key))];
  if (keys.length === 0) return null;

  // Pass rates share one scale, so that their bars can be compared by eye.
  const rates = all.filter(({ definition }) => isRate(definition));
  const [only] = contests.length === 1 ? contests : [];
  const candidate = only ? <ArmName index={1} name={only.name} /> : "Candidate";

  return (
    <DifferenceTable
      label="Scores"
      headers={["Score", <ArmName key="baseline" index={0} name={baseline} />, candidate]}
    >
      {keys.flatMap((key, position) => {
        const rows = all.filter((row) => row.key === key);
        return rows.map((row, index) => {
          const { definition, summaries, arm, name } = row;
          // Text that repeats the row above is hidden, except from screen readers and on phones.
          const repeated = (text: ReactNode, isSame = true) => (
            <span className={cn(index > 0 && isSame && "wide:sr-only")}>{text}</span>
          );
          const count = countOf(row, "baseline").join(", ");
          const isSameBaseline = rows.every(
            (other) =>
              other.summaries.baseline.coverage.graded === summaries.baseline.coverage.graded &&
              other.summaries.baseline.figure === summaries.baseline.figure,
          );

          return (
            <DifferenceRow
              key={key + arm}
              comparison={row}
              info={row}
              reach={axisLimitOf(isRate(definition) ? rates : rows)}
              title={repeated(
                <>
                  {definition.name} <CheckBadge judgeCheck={row.judgeCheck} />
                </>,
              )}
              note={repeated(aboutOf(row, arm, position === 0 && keys.length > 1))}
              isContinued={index > 0}
            >
              <Figure note={repeated(count, isSameBaseline)}>
                {repeated(formatFigure(summaries.baseline.figure, definition), isSameBaseline)}
              </Figure>
              {only ? (
                <Figure note={countOf(row, "candidate").join(", ")}>
                  {formatFigure(summaries.candidate.figure, definition)}
                </Figure>
              ) : (
                <Figure
                  note={
                    <span className="block wide:pl-6">
                      <span className="font-medium text-ink">
                        {formatFigure(summaries.candidate.figure, definition)}
                      </span>{" "}
                      · {countOf(row, "candidate").at(-1)}
                    </span>
                  }
                >
                  <ArmName index={arm} name={name} />
                </Figure>
              )}
            </DifferenceRow>
          );
        });
      })}
    </DifferenceTable>
  );
}

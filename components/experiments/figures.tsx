import type { ExperimentRow } from "@/lib/actions/views";
import { judgeWarning } from "@/lib/core/evaluator/judge-check";
import { gapCount } from "@/lib/core/stats/cells";
import { formatFigure } from "@/lib/core/values/format";
import { formatCount } from "@/lib/core/values/text";
import { describeCoverage, describeInterval, describeProvisional } from "./wording";

type Score = ExperimentRow["scores"][number];

/** An experiment's first `most` figures or, until it has any, how far it has got. */
export function Figures({ row: { scores, progress }, most = 1 }: { row: ExperimentRow; most?: number }) {
  if (scores.length === 0) {
    const { total, queued, invoking } = progress.generation;
    return (
      <span className="text-muted">
        {formatCount(total - queued - invoking)} of {formatCount(total)} run
      </span>
    );
  }

  // The primary score leads. People's come next, or several evaluators would always crowd them out.
  const rank = (score: Score) => (score === scores[0] ? 0 : score.review ? 1 : 2);
  const shown = scores.toSorted((a, b) => rank(a) - rank(b)).slice(0, most);
  return (
    <span className="inline-grid text-muted">
      {shown.map((score, index) => (
        <span key={score.key} className="wrap-anywhere">
          <Figure score={score} />
          {most > 1 && index === most - 1 && scores.length > most && (
            <span className="text-xs whitespace-nowrap"> +{scores.length - most} more</span>
          )}
        </span>
      ))}
    </span>
  );
}

function Figure({ score }: { score: Score }) {
  const { figure, interval, definition, coverage, judgeCheck, review } = score;
  const provisional = describeProvisional(score, coverage);

  return (
    <span
      title={`${definition.name}: ${describeInterval(interval, definition)}. ${describeCoverage(coverage)}`}
    >
      <span className="font-medium text-ink">{formatFigure(figure, definition)}</span>
      {gapCount(coverage) > 0 && !provisional && (
        <span className="text-warn"> ({formatCount(gapCount(coverage))} missing)</span>
      )}{" "}
      {definition.name}
      {review && ", by people"}{" "}
      <span className="text-xs text-warn">{provisional ?? judgeWarning(judgeCheck)?.word}</span>
    </span>
  );
}

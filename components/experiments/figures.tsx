import type { ExperimentRow } from "@/lib/actions/views";
import { formatFigure } from "@/lib/core/format";
import { doubtAbout } from "@/lib/core/judge-check";
import { gapCount } from "@/lib/core/stats/cells";
import { formatCount } from "@/lib/core/text";
import { describeCoverage, describeInterval } from "./wording";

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

  const shown = scores.slice(0, most);
  return (
    <span className="inline-grid text-muted">
      {shown.map(({ key, figure, interval, definition, coverage, judgeCheck }, index) => (
        <span
          key={key}
          className="wrap-anywhere"
          title={`${definition.name}: ${describeInterval(interval, definition)}. ${describeCoverage(coverage)}`}
        >
          <span className="font-medium text-ink">{formatFigure(figure, definition)}</span>
          {gapCount(coverage) > 0 && (
            <span className="text-warn"> ({formatCount(gapCount(coverage))} missing)</span>
          )}{" "}
          {definition.name} <span className="text-xs text-warn">{doubtAbout(judgeCheck)?.word}</span>
          {most > 1 && index === most - 1 && scores.length > most && (
            <span className="text-xs whitespace-nowrap"> +{scores.length - most} more</span>
          )}
        </span>
      ))}
    </span>
  );
}

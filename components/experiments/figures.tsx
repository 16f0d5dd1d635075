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

  // A count of missing scores takes the room of a second figure.
  const shown = scores.slice(0, scores.some(({ coverage }) => gapCount(coverage) > 0) ? 1 : most);
  return (
    <span className="flex items-center gap-x-4 overflow-hidden whitespace-nowrap text-muted">
      {shown.map(({ key, figure, interval, definition, coverage, judgeCheck }) => (
        <span
          key={key}
          className="flex min-w-0 items-center gap-1 max-sm:not-first:hidden"
          title={`${definition.name}: ${describeInterval(interval, definition)}. ${describeCoverage(coverage)}`}
        >
          <span className="font-medium text-ink">{formatFigure(figure, definition)}</span>
          {gapCount(coverage) > 0 && (
            <span className="text-warn"> ({formatCount(gapCount(coverage))} missing)</span>
          )}{" "}
          <span className="truncate">{definition.name}</span>
          <span className="text-xs text-warn empty:hidden">{doubtAbout(judgeCheck)?.word}</span>
        </span>
      ))}
      {most > 1 && scores.length > shown.length && (
        <span className="max-sm:hidden">+{scores.length - shown.length}</span>
      )}
    </span>
  );
}

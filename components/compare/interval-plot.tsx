import type { SeriesComparison } from "@/lib/core/compare/compare-series";
import { figureSign, type Definition } from "@/lib/core/score/scores";
import { formatSignedDelta } from "@/lib/core/values/format";
import { cn } from "../ui/cn";
import { TONE_TEXT } from "../ui/tone";
import { VERDICT_LOOKS } from "./verdict-looks";

type Plotted = Pick<SeriesComparison, "estimate" | "verdict">;

/** The difference at the plot's edge, for rows that share one scale. */
export function axisLimitOf(rows: Plotted[]): number {
  return Math.max(
    ...rows.flatMap(({ estimate }) => estimate?.interval.map(Math.abs) ?? []),
    Number.MIN_VALUE,
  );
}

/** The difference and its interval, against a line at no change. Better is to the right, whichever way the score runs. */
export function IntervalPlot({
  estimate,
  verdict,
  definition,
  reach,
}: Plotted & { definition: Definition; reach: number }) {
  if (!estimate) return null;

  const x = (value: number) => `${50 + (46 * value * figureSign(definition)) / reach}%`;
  const [low, high] = estimate.interval;
  const [from, to, at] = [low, high, estimate.difference].map((value) =>
    formatSignedDelta(value, definition),
  );

  return (
    <svg
      role="img"
      aria-label={`${at}, between ${from} and ${to}`}
      className={cn("block h-11 w-full", TONE_TEXT[VERDICT_LOOKS[verdict].tone])}
    >
      <line x1="0" x2="100%" y1="50%" y2="50%" className="stroke-line" />
      <line x1="50%" x2="50%" y1="0" y2="100%" className="stroke-control" strokeDasharray="3 3" />
      <line
        x1={x(low)}
        x2={x(high)}
        y1="50%"
        y2="50%"
        stroke="currentColor"
        strokeWidth="8"
        strokeLinecap="round"
        opacity="0.3"
      />
      <circle
        cx={x(estimate.difference)}
        cy="50%"
        r="5"
        fill="currentColor"
        className="stroke-surface"
        strokeWidth="1.5"
      />
    </svg>
  );
}

export function IntervalAxis() {
  return (
    <span className="grid grid-cols-[1fr_auto_1fr] font-normal">
      <span>← worse</span> <span>no change</span> <span className="text-right">better →</span>
    </span>
  );
}

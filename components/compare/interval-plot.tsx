import type { ComparedSeries } from "@/lib/core/compare/compare-arms";
import { formatSignedDelta } from "@/lib/core/format";
import { figureSign } from "@/lib/core/scores";
import { TONE_TEXT } from "../ui/tone";
import { VERDICT_LOOKS } from "./verdict-looks";

/** The difference and its interval, against a line at no change. `reach` is the difference at either edge. */
export function IntervalPlot({
  series: { estimate, definition, verdict },
  reach,
}: {
  series: ComparedSeries;
  reach: number;
}) {
  if (!estimate) return null;

  const x = (value: number) => `${50 + (44 * value) / reach}%`;
  const [low, high] = estimate.interval;
  const [from, to, at] = [low, high, estimate.difference].map((value) =>
    formatSignedDelta(value, definition),
  );
  const [left, right] = figureSign(definition) === 1 ? ["worse", "better"] : ["better", "worse"];

  return (
    <svg
      role="img"
      aria-label={`${at}, between ${from} and ${to}`}
      className={`block h-14 w-full ${TONE_TEXT[VERDICT_LOOKS[verdict].tone]}`}
    >
      <line x1="0" x2="100%" y1="24" y2="24" className="stroke-line" />
      <line x1="50%" x2="50%" y1="8" y2="38" className="stroke-control" strokeDasharray="3 2" />
      <g className="fill-muted text-[11px]">
        <text x="0" y="50">
          ← {left}
        </text>
        <text x="50%" y="50" textAnchor="middle">
          no change
        </text>
        <text x="100%" y="50" textAnchor="end">
          {right} →
        </text>
      </g>
      <line x1={x(low)} x2={x(high)} y1="24" y2="24" stroke="currentColor" strokeWidth="8" opacity="0.28" />
      {[low, high].map((limit, index) => (
        <line
          key={index}
          x1={x(limit)}
          x2={x(limit)}
          y1="18"
          y2="30"
          stroke="currentColor"
          strokeWidth="1.5"
        />
      ))}
      <circle
        cx={x(estimate.difference)}
        cy="24"
        r="5"
        fill="currentColor"
        className="stroke-surface"
        strokeWidth="1.5"
      />
    </svg>
  );
}

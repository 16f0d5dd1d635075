import { CartesianGrid, ErrorBar, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import { armLetter } from "@/lib/core/compare/arm";
import type { Definition } from "@/lib/core/score/scores";
import type { Interval } from "@/lib/core/stats/intervals";
import { formatDuration, formatFigure, formatUsd } from "@/lib/core/values/format";
import { CHART_AXIS, CHART_INTERVAL, figureAxis, withErrors } from "../ui/chart";
import { cn } from "../ui/cn";

export interface TradeOffPoint {
  index: number;
  name: string;
  x: number;
  figure: number;
  interval: Interval | null;
}

interface Props {
  definition: Definition;
  axis: "costUsd" | "median";
  points: TradeOffPoint[];
}

function Marker({ cx = 0, cy = 0, payload }: { cx?: number; cy?: number; payload?: TradeOffPoint }) {
  const isBaseline = payload?.index === 0;
  return (
    <g transform={`translate(${cx} ${cy})`}>
      <circle r={4.5} className={cn("stroke-surface", isBaseline ? "fill-muted" : "fill-accent-ink")} />
      {/* The baseline's letter is on the other side, since a changed prompt often costs just the same. */}
      <g transform={`translate(${isBaseline ? -17 : 17})`}>
        <rect
          x={-9}
          y={-9}
          width={18}
          height={18}
          rx={4}
          className={isBaseline ? "fill-line" : "fill-accent"}
        />
        <text
          y={4}
          textAnchor="middle"
          className={cn("text-[11px] font-semibold", isBaseline ? "fill-ink" : "fill-white")}
        >
          {armLetter(payload?.index ?? 0)}
        </text>
      </g>
    </g>
  );
}

export default function TradeOffChart({ definition, axis, points }: Props) {
  const formatX = axis === "costUsd" ? formatUsd : formatDuration;
  const description = points
    .map(({ name, x, figure }) => `${name}: ${formatFigure(figure, definition)} at ${formatX(x)}`)
    .join(". ");

  return (
    <div role="img" aria-label={description}>
      <ScatterChart
        responsive
        accessibilityLayer={false}
        style={{ width: "100%", height: 288 }}
        margin={{ top: 12, right: 16 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...CHART_AXIS}
          type="number"
          dataKey="x"
          tickFormatter={formatX}
          padding={{ left: 28, right: 28 }}
        />
        <YAxis {...CHART_AXIS} {...figureAxis(definition, points)} />
        <Scatter data={points.map(withErrors)} shape={<Marker />} isAnimationActive={false}>
          <ErrorBar {...CHART_INTERVAL} />
        </Scatter>
      </ScatterChart>
    </div>
  );
}

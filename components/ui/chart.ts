import { figureSign, isRate, type Definition } from "@/lib/core/score/scores";
import { extent } from "@/lib/core/stats/moments";
import type { Summary } from "@/lib/core/stats/summarize";
import { formatNumber } from "@/lib/core/values/format";

// The look of every chart, as props for Recharts.

export const CHART_AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 11 } };

export const CHART_TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: "var(--raised)", stroke: "var(--line)" },
  contentStyle: {
    background: "var(--surface)",
    border: "1px solid var(--line)",
    borderRadius: 8,
    fontSize: 12,
  },
  itemStyle: { color: "var(--ink)", padding: 0 },
};

/** Error bar props, for points that have been through `withErrors`. */
export const CHART_INTERVAL = {
  dataKey: "errors",
  direction: "y",
  stroke: "var(--control)",
  strokeWidth: 1.5,
  width: 4,
  isAnimationActive: false,
  zIndex: 300,
} as const;

type Estimate = Pick<Summary, "figure" | "interval">;

export function withErrors<Point extends Estimate>(point: Point) {
  const { figure, interval } = point;
  return {
    ...point,
    errors: figure !== null && interval ? [figure - interval[0], interval[1] - figure] : [0, 0],
  };
}

/** A vertical axis that fits every point's interval. For a rate, it starts and ends on a multiple of 10 points. */
export function figureAxis(definition: Definition, points: Estimate[]) {
  const axis = {
    type: "number",
    dataKey: "figure",
    width: "auto",
    reversed: figureSign(definition) === -1,
  } as const;
  if (!isRate(definition)) return { ...axis, domain: ["auto", "auto"], tickFormatter: formatNumber };

  const [low, high] = extent(points.flatMap(({ figure, interval }) => interval ?? figure ?? []));
  const from = Math.min(9, Math.floor(low * 10));
  const to = Math.max(1, Math.ceil(high * 10));
  const ticks = Array.from({ length: Math.max(0, to - from) + 1 }, (_, index) => (from + index) / 10);
  return {
    ...axis,
    domain: [from / 10, to / 10],
    ticks,
    tickFormatter: (rate: number) => `${Math.round(rate * 100)}%`,
  };
}

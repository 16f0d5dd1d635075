"use client";

import { useRouter } from "next/navigation";
import { CartesianGrid, ComposedChart, ErrorBar, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { MonitorReport } from "@/lib/actions/views";
import { formatRange } from "@/lib/core/values/format";
import { formatCount } from "@/lib/core/values/text";
import { CHART_AXIS, CHART_INTERVAL, CHART_TOOLTIP, figureAxis, withErrors } from "../ui/chart";
import { ChartDot } from "../ui/chart-dot";
import { Disclosure } from "../ui/disclosure";
import { RowLink } from "../ui/table";
import { StepTooltip } from "./step-tooltip";
import { useTimeAxis } from "./use-time-axis";
import { useTraceLinks } from "./use-trace-links";
import { describeCounts, formatRate, formatShare } from "./wording";

interface Props {
  report: MonitorReport;
  score: MonitorReport["scores"][number];
}

export function ScoreChart({ report, score: { seriesId, name, floor, definition } }: Props) {
  const router = useRouter();
  const links = useTraceLinks(report);
  const { axis, nameOf } = useTimeAxis(report);
  const points = report.steps.flatMap(({ from, to, scores: { [seriesId]: figures } }) =>
    figures ? withErrors({ from, to, ...figures, hasGaps: figures.errored + figures.waiting > 0 }) : [],
  );

  type Point = (typeof points)[number];
  const pointAt = (label: unknown) => points.find(({ from }) => from === Number(label));
  const linkTo = (point: Point) => links.scored(seriesId, point.failed > 0 ? "fail" : "graded", point);
  const describe = (point: Point) => `${formatCount(point.failed)} failed · ${describeCounts(point)}`;

  function open(point: Point | undefined) {
    if (point?.graded) router.push(linkTo(point));
  }

  function tooltipOf(point: Point | undefined) {
    return (
      point && (
        <StepTooltip title={nameOf(point)}>
          <p>
            <span className="font-medium">{formatRate(point.figure)}</span>{" "}
            {point.interval && `(${formatRange(point.interval)})`}
          </p>
          <p>{describe(point)}</p>
        </StepTooltip>
      )
    );
  }

  return (
    <>
      <ComposedChart
        responsive
        data={points}
        aria-label={`${name} over time`}
        style={{ width: "100%", height: 220, cursor: "pointer" }}
        margin={{ top: 12, right: 8 }}
        onClick={({ activeLabel }) => open(pointAt(activeLabel))}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...axis} scale="band" />
        <YAxis {...CHART_AXIS} {...figureAxis(definition, [...points, { figure: floor, interval: null }])} />
        <Tooltip {...CHART_TOOLTIP} filterNull={false} content={({ label }) => tooltipOf(pointAt(label))} />
        {floor !== null && (
          <ReferenceLine
            y={floor}
            stroke="var(--bad)"
            strokeDasharray="4 4"
            label={{ value: `Floor ${formatShare(floor)}`, position: "insideTopLeft", ...CHART_AXIS.tick }}
          />
        )}
        <Line
          dataKey="figure"
          stroke="var(--accent-ink)"
          strokeWidth={2}
          dot={<ChartDot r={3} />}
          isAnimationActive={false}
        >
          <ErrorBar {...CHART_INTERVAL} width={0} />
        </Line>
      </ComposedChart>
      <Disclosure title="Each point, and its traces">
        <p className="text-muted">
          A point is a pass rate with its 95% interval. A hollow one has scores missing.
        </p>
        <ol className="divide-y rounded-md border">
          {points
            .filter(({ graded, hasGaps }) => graded > 0 || hasGaps)
            .toReversed()
            .map((point) => (
              <li
                key={point.from}
                className="relative flex min-h-9 flex-wrap items-center gap-x-4 px-3 py-1 text-muted hover:bg-raised/60"
              >
                <RowLink className="text-ink" href={linkTo(point)}>
                  {nameOf(point)}
                </RowLink>
                <span className="font-medium text-ink">{formatRate(point.figure)}</span>
                <span>{point.interval && formatRange(point.interval)}</span>
                <span className="text-xs">{describe(point)}</span>
              </li>
            ))}
        </ol>
      </Disclosure>
    </>
  );
}

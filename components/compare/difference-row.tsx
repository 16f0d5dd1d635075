import type { ReactNode } from "react";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import type { SeriesComparison } from "@/lib/core/compare/compare-series";
import { ALPHA } from "@/lib/core/stats/alpha";
import { gapCount } from "@/lib/core/stats/cells";
import { deltaUnit, formatDelta, formatNumber, formatSignedDelta } from "@/lib/core/values/format";
import { plural } from "@/lib/core/values/text";
import { Badge } from "../ui/badge";
import { cn } from "../ui/cn";
import { IntervalAxis, IntervalPlot } from "./interval-plot";
import { VERDICT_LOOKS } from "./verdict-looks";

const COLUMNS =
  "grid grid-cols-3 items-center gap-x-4 px-4 sm:px-5 wide:grid-cols-[minmax(0,3.6fr)_minmax(0,2.7fr)_minmax(0,2.9fr)_minmax(0,3fr)_minmax(0,4.6fr)_6rem]";

interface DifferenceTableProps {
  label: string;
  headers: [string, ReactNode, ReactNode];
  children: ReactNode;
}

/** A row for each difference on a wide screen, and a small block for each on a narrow one. */
export function DifferenceTable({ label, headers, children }: DifferenceTableProps) {
  const [first, ...arms] = headers;
  return (
    <div role="table" aria-label={label}>
      <div
        role="row"
        className={cn(COLUMNS, "min-h-9 gap-y-1 border-t py-1.5 text-xs font-medium text-muted")}
      >
        <div role="columnheader" className="narrow:sr-only">
          {first}
        </div>
        {[...arms, "Difference"].map((header, index) => (
          <div key={index} role="columnheader">
            {header}
          </div>
        ))}
        <div role="columnheader" className="narrow:col-span-full">
          <IntervalAxis />
        </div>
        <div role="columnheader" className="text-right narrow:sr-only">
          Verdict
        </div>
      </div>
      {children}
    </div>
  );
}

interface FigureProps {
  note?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Figure({ note, className, children }: FigureProps) {
  return (
    <div role="cell" className={cn("min-w-0 wide:py-1.5", className)}>
      <div className="font-medium wrap-anywhere">{children}</div>
      <div className="text-xs text-muted">{note}</div>
    </div>
  );
}

interface Props {
  comparison: SeriesComparison;
  info: SeriesInfo;
  reach: number;
  title: ReactNode;
  note: ReactNode;
  /** This row continues the one above, with no line between them. */
  isContinued?: boolean;
  /** The row's cases were selected by their results, so its figures are biased. */
  isBiased?: boolean;
  /** A `Figure` for each side. */
  children: ReactNode;
}

export function DifferenceRow({
  comparison,
  info: { definition, review },
  reach,
  title,
  note,
  isContinued,
  isBiased,
  children,
}: Props) {
  const { estimate, confidence, coverage, pairedCases, verdict } = comparison;
  const { label, tone, Icon } = VERDICT_LOOKS[verdict];
  // With gaps, the difference is over fewer cases than the figures beside it.
  const hasGaps = Object.values(coverage).some((arm) => gapCount(arm) > 0);
  const limits = estimate && (
    <span title={`${formatNumber(confidence * 100)}% interval`}>
      {estimate.interval.map((limit) => formatDelta(limit, definition, 2)).join(" to ")}
      {confidence > 1 - ALPHA && `, at ${formatNumber(confidence * 100)}%`}
      {hasGaps && `, on ${plural(pairedCases, "case")}`}
    </span>
  );

  return (
    <div
      role="row"
      className={cn(
        COLUMNS,
        "relative break-inside-avoid has-[[data-opens-row]]:hover:bg-raised/60 narrow:gap-y-2 narrow:border-t narrow:pt-3",
        !isContinued && "border-t",
      )}
    >
      <Figure className="narrow:-order-2 narrow:col-span-2" note={note}>
        {title}
      </Figure>
      {children}
      <Figure note={limits}>
        {estimate ? `${formatSignedDelta(estimate.difference, definition, 2)}${deltaUnit(definition)}` : "—"}
      </Figure>
      <div role="cell" className="narrow:col-span-full">
        <IntervalPlot {...{ estimate, verdict, definition, reach }} />
      </div>
      <div role="cell" className="text-right narrow:-order-1">
        <Badge tone={tone}>
          <Icon /> {isBiased || review?.isFiltered ? "No verdict" : label}
        </Badge>
      </div>
    </div>
  );
}

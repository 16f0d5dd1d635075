"use client";

import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import type { UsageView } from "@/lib/actions/views";
import { formatCost } from "@/lib/core/spend/spend";
import { formatMonth, formatUsd } from "@/lib/core/values/format";
import { CHART_AXIS, CHART_TOOLTIP } from "../ui/chart";

const PARTS = [
  { purpose: "generation", label: "Generation", colour: "var(--accent)" },
  { purpose: "grading", label: "Grading", colour: "var(--second)" },
] as const;

export function UsageChart({ month, days, totals }: Pick<UsageView, "month" | "days" | "totals">) {
  const data = days.map((costs, index) => ({
    day: index + 1,
    generation: costs.generation.costUsd,
    grading: costs.grading.costUsd,
  }));
  const hasCost = PARTS.some(({ purpose }) => totals[purpose].costUsd);

  return (
    <>
      <dl className="flex flex-wrap gap-x-7 gap-y-2">
        {PARTS.map(({ purpose, label, colour }) => (
          <div key={purpose}>
            <dt className="flex items-center gap-1.5 text-xs text-muted">
              <span className="size-2.5 rounded-xs" style={{ background: colour }} /> {label}
            </dt>
            <dd className="font-medium">{formatCost(totals[purpose])}</dd>
          </div>
        ))}
      </dl>
      {hasCost && (
        <BarChart
          responsive
          data={data}
          aria-label="Cost by day"
          style={{ width: "100%", height: 240 }}
          margin={{ top: 8 }}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis dataKey="day" {...CHART_AXIS} interval="equidistantPreserveStart" />
          <YAxis {...CHART_AXIS} width="auto" tickFormatter={formatUsd} />
          <Tooltip
            {...CHART_TOOLTIP}
            formatter={(cost) => formatUsd(Number(cost))}
            labelFormatter={(day) => `${day} ${formatMonth(month)}`}
          />
          {PARTS.map(({ purpose, label, colour }) => (
            <Bar
              key={purpose}
              dataKey={purpose}
              name={label}
              stackId="day"
              fill={colour}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      )}
    </>
  );
}

import { Fragment } from "react";
import { ReliabilityTable } from "@/components/scores/reliability-table";
import type { ComparisonView, ScoresView } from "@/lib/actions/views";
import { sourceOf } from "@/lib/core/compare/arm";
import { ANSWERS } from "@/lib/core/compare/trade-off";
import { formatPercent } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";
import { CheckBadge } from "../evaluators/check-badge";
import { Panel } from "../ui/card";
import { cn } from "../ui/cn";
import { EmptyState } from "../ui/empty-state";
import { Meter } from "../ui/meter";
import { ArmName } from "./arm-name";
import { LazyTradeOffChart } from "./lazy-trade-off-chart";

type Arms = ComparisonView["arms"];

type Series = ScoresView[number];

function describeSharedCases({ cases, leftOut }: Series): string {
  return `On the ${plural(cases, "case")} that every arm has a score for${leftOut > 0 ? `, leaving out ${formatCount(leftOut)}` : ""}.`;
}

export function Scores({ view, arms }: { view: ScoresView; arms: Arms }) {
  if (view.length === 0) return <EmptyState title="These experiments have no score in common" />;

  const primary = view.find(({ isPrimary }) => isPrimary);
  const reliable = primary?.arms.flatMap(({ index, reliability }) =>
    reliability ? [{ ...reliability, label: <ArmName index={index} name={arms[index]?.name} /> }] : [],
  );

  return (
    <div className="-mb-4 gap-4 *:mb-4 *:break-inside-avoid wide:columns-2">
      {primary && <TradeOffPanel series={primary} arms={arms} />}
      {primary && reliable?.[0] && (
        <Panel title={`How steady ${primary.definition.name} is`} hint={describeSharedCases(primary)}>
          <ReliabilityTable rows={reliable} />
        </Panel>
      )}
      {view.map((series) => (
        <DistributionPanel key={series.key} series={series} arms={arms} />
      ))}
    </div>
  );
}

/** Plots the score against cost if every arm's is known and not all are free, and otherwise against time. */
function TradeOffPanel({ series, arms }: { series: Series; arms: Arms }) {
  const { definition } = series;
  const points = series.arms.flatMap(({ index, figure, interval }) => {
    const arm = arms[index];
    return arm && figure !== null
      ? [{ index, name: arm.name, figure, interval, expense: arm.run.expense }]
      : [];
  });
  const axis = (["costUsd", "median"] as const).find(
    (key) =>
      points.length > 1 &&
      points.every(({ expense }) => expense[key] !== null) &&
      (key === "median" || points.some(({ expense }) => expense.costUsd)),
  );
  if (!axis) return null;

  const hint =
    axis === "costUsd"
      ? `The cost of ${formatCount(ANSWERS)} answers.`
      : "The median latency, since there are no costs to compare.";
  return (
    <Panel
      title={`${definition.name} against ${axis === "costUsd" ? "cost" : "time"}`}
      hint={`${hint} Each bar is an arm's own 95% interval. ${describeSharedCases(series)}`}
    >
      <LazyTradeOffChart
        definition={definition}
        axis={axis}
        points={points.map(({ expense, ...point }) => ({
          ...point,
          x: (expense[axis] ?? 0) * (axis === "costUsd" ? ANSWERS : 1),
        }))}
      />
    </Panel>
  );
}

function DistributionPanel({ series, arms }: { series: Series; arms: Arms }) {
  const shown = series.arms.flatMap(({ index, distribution: counts }) => (counts ? [{ index, counts }] : []));
  const all = shown[0]?.counts.map(({ label }, row) => ({ label, row })) ?? [];
  // For a numeric score, leave out the bins in which no arm has a value.
  const labels = all.filter(
    ({ row }) => series.definition.options || shown.some(({ counts }) => counts[row]?.share),
  );

  return (
    <Panel
      title={`How ${series.definition.name} is spread`}
      hint={`${sourceOf(series)}. ${describeSharedCases(series)}`}
      action={<CheckBadge judgeCheck={series.judgeCheck} />}
    >
      <dl className="grid grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-4 gap-y-3">
        {labels.map(({ label, row }) => (
          <Fragment key={label}>
            <dt className="font-medium wrap-anywhere">{label}</dt>
            <dd className="grid grid-cols-[auto_minmax(0,1fr)_3.5rem_4rem] items-center gap-x-2 gap-y-0.5 text-right text-xs">
              {shown.map(({ index, counts }) => {
                const { count = 0, split = 0, share = 0 } = counts[row] ?? {};
                return (
                  <Fragment key={index}>
                    {series.isPairwise ? (
                      <span />
                    ) : (
                      <ArmName index={index} name={<span className="sr-only">{arms[index]?.name}</span>} />
                    )}
                    <Meter value={share} of={1} className={cn("h-2", index === 0 && "*:bg-control")} />
                    <span>{series.cases > 0 ? formatPercent(share) : "—"}</span>
                    <span className="text-muted">
                      {formatCount(count)}
                      {split > 0 && <span className="block">+ {formatCount(split)} split</span>}
                    </span>
                  </Fragment>
                );
              })}
            </dd>
          </Fragment>
        ))}
      </dl>
    </Panel>
  );
}

import type { ReactNode } from "react";
import { CancelAll } from "@/components/running/run-controls";
import type { ComparisonView, DecisionRow } from "@/lib/actions/views";
import { Card } from "../ui/card";
import { cn } from "../ui/cn";
import { Spinner } from "../ui/spinner";
import { ArmCard } from "./arm-card";
import { ViewTabs } from "./compare-controls";
import { MethodNote } from "./method-note";
import { VerdictCard } from "./verdict-card";

const ARM_COLUMNS = [
  "md:grid-cols-2",
  "md:grid-cols-3",
  "md:grid-cols-2 xl:grid-cols-4",
  "md:grid-cols-3 xl:grid-cols-5",
];

interface Props {
  view: ComparisonView;
  decisions: DecisionRow[];
  /** The buttons beside the views' tabs. */
  tools: ReactNode;
  children: ReactNode;
}

export function Comparison({ view: { arms, result }, decisions, tools, children }: Props) {
  const ids = arms.map(({ run }) => run.id);
  const coverageOf = (index: number) =>
    result?.contests[Math.max(0, index - 1)]?.series[0]?.coverage[index === 0 ? "baseline" : "candidate"];

  return (
    <>
      {result ? <VerdictCard arms={arms} result={result} decisions={decisions} /> : <Running arms={arms} />}
      <div className={cn("grid grid-cols-1 gap-3 print:grid-cols-2", ARM_COLUMNS[arms.length - 2])}>
        {arms.map(({ name, run }, index) => (
          <ArmCard
            key={run.id}
            {...{ index, ids, name, run }}
            coverage={coverageOf(index)}
            isAwaited={!result}
          />
        ))}
      </div>
      {result && (
        <>
          <div className="flex flex-wrap-reverse items-start justify-between gap-x-4 gap-y-2 border-b print:hidden">
            <ViewTabs />
            <div className="flex flex-wrap gap-2 pb-1.5">{tools}</div>
          </div>
          {children}
          <MethodNote contests={result.contests} />
        </>
      )}
    </>
  );
}

function Running({ arms }: Pick<ComparisonView, "arms">) {
  return (
    <Card role="status" className="flex flex-wrap items-center gap-4 p-4 sm:p-5">
      <span className="grid size-11 shrink-0 place-items-center rounded-full bg-accent-soft text-accent-ink [&_svg]:size-5">
        <Spinner />
      </span>
      <div className="flex-1 basis-48">
        <h2 className="text-xl font-semibold tracking-tight">
          {arms.some(({ run }) => run.status === "waiting") ? "Waiting at a cap" : "Running"}
        </h2>
        <p className="text-muted">
          The verdict appears here when {arms.length > 2 ? "all" : "both"} have finished. You can leave this
          page meanwhile.
        </p>
      </div>
      <CancelAll experimentIds={arms.map(({ run }) => run.id)} />
    </Card>
  );
}
